---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [image_pruner]
  register: image_pruner_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ image_pruner_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [image_pruner]
    wait_option: image_pruner_timeout
