---
- name: Get the storage migration past SCC admission
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: scc_priority
