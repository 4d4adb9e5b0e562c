---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [pdb_blocks_drain]
  register: pdb_blocks_drain_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ pdb_blocks_drain_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [pdb_blocks_drain]
    wait_option: pdb_blocks_drain_timeout
