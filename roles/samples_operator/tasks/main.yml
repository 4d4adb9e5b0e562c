---
- name: Keep the samples operator from holding up the update
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: samples_operator
