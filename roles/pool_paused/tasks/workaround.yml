---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [pool_paused]
  register: pool_paused_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ pool_paused_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [pool_paused]
