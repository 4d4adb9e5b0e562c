---
- name: Acknowledge gates that are approved by name
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: admin_ack
