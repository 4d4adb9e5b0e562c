---
- name: Add the missing rules, and confirm them with access reviews
  ocp_upgrade.remediation.change:
    decisions: "{{ workaround_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [grant, review]
