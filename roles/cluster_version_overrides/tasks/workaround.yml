---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [cluster_version_overrides]
  register: cluster_version_overrides_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ cluster_version_overrides_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [cluster_version_overrides]
