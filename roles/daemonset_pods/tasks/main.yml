---
- name: Get DaemonSets the pods that they lack
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: daemonset_pods
