---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [cloud_credentials]
  register: cloud_credentials_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ cloud_credentials_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [cloud_credentials]
