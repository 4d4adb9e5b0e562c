---
- name: Inspect the FlexVolume drivers on the inventory's nodes
  ocp_upgrade.remediation.flexvolume_inspect:
  delegate_to: "{{ workaround_node }}"
  loop: "{{ groups | ocp_upgrade.remediation.node_hosts if workaround_cluster.rules | select('match', 'flexvolume_') | list else [] }}"
  loop_control:
    loop_var: workaround_node

- name: Read what the rules need
  ocp_upgrade.remediation.snapshot:
  register: workaround_read
  when: workaround_cluster.snapshot is not defined

- name: Decide which faults are present
  ocp_upgrade.remediation.record:
    decisions: "{{ workaround_read.snapshot | default(workaround_cluster.snapshot) | ocp_upgrade.remediation.decide }}"
