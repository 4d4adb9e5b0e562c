---
- name: Have the server ignore the approved dead webhooks
  ocp_upgrade.remediation.change:
    decisions: "{{ workaround_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]
