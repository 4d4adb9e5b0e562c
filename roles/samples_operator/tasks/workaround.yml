---
- name: Put back settings that an interrupted run left out
  ocp_upgrade.remediation.undo:
    rule: samples_operator

- name: Read the samples configuration
  ocp_upgrade.remediation.snapshot:
    rules: [samples_operator]
  register: samples_operator_read

- name: Set it to Removed, ahead of the new operator
  ocp_upgrade.remediation.change:
    decisions: "{{ samples_operator_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [remove]

- name: Delete it, if the update is already stuck on the new operator
  ocp_upgrade.remediation.change:
    decisions: "{{ samples_operator_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [reset]
  register: samples_operator_reset

- name: Wait for the new configuration, and put the settings back
  ocp_upgrade.remediation.undo:
    rule: samples_operator
  when: samples_operator_reset is changed  # noqa: no-handler

- name: Verify the state, and the version that the operator reports
  ocp_upgrade.remediation.verify:
    rules: [samples_operator]
    wait_option: samples_operator_timeout
