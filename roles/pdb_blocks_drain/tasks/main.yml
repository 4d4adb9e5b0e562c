---
- name: Relax disruption budgets that block a drain, until restore
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: pdb_blocks_drain
