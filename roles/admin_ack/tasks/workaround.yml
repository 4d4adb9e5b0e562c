---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [admin_ack]
  register: admin_ack_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ admin_ack_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [admin_ack]
