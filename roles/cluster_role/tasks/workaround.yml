---
- name: Read the evidence, the roles and the bindings
  ocp_upgrade.remediation.snapshot:
    rules: [cluster_role]
  register: cluster_role_read

- name: Add the missing rules, and confirm them with access reviews
  ocp_upgrade.remediation.change:
    decisions: "{{ cluster_role_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [grant, review]

- name: Verify that nothing is missing
  ocp_upgrade.remediation.verify:
    rules: [cluster_role]
