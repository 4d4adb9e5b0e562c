---
- name: Restore, the rule's lasting changes included
  ansible.builtin.import_playbook: ocp_upgrade.remediation.restore
  vars:
    remediation_only: "{{ lab_rule }}"
