---
- name: Give subjects the permissions that they lack
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: cluster_role
