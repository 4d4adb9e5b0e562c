---
- name: Remove unmanaged overrides from the cluster version
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: cluster_version_overrides
