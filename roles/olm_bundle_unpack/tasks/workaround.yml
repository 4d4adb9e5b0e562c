---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [olm_bundle_unpack]
  register: olm_bundle_unpack_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ olm_bundle_unpack_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [olm_bundle_unpack]
