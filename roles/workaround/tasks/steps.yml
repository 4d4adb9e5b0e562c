---
# For a rule with no role of its own.
- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ workaround_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]
