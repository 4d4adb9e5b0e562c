---
- name: Unpause machine config pools
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: pool_paused
