---
- name: Move the nodes to cgroup v2
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: cgroup_v1
