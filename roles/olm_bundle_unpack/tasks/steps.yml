---
- name: Delete the approved unpack jobs and their ConfigMaps
  ocp_upgrade.remediation.change:
    decisions: "{{ workaround_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]
