---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [webhook_unreachable]
  register: webhook_unreachable_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ webhook_unreachable_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [webhook_unreachable]
