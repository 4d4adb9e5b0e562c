---
- name: Relax the approved budgets
  ocp_upgrade.remediation.change:
    decisions: "{{ workaround_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]
