---
- name: Read what the rule needs
  ocp_upgrade.remediation.snapshot:
    rules: [cgroup_v1]
  register: cgroup_v1_read

- name: Make the approved changes
  ocp_upgrade.remediation.change:
    decisions: "{{ cgroup_v1_read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [fix]

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: [cgroup_v1]
