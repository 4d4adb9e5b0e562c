---
- name: Connect to the cluster
  ocp_upgrade.remediation.connect:
    rules: [flexvolume_relabel, flexvolume_broken]
    writes: "{{ _flexvolume_relabel_remediating is defined }}"
  delegate_to: "{{ flexvolume_relabel_candidate }}"
  run_once: true  # noqa: run-once[task]
  loop: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  loop_control:
    loop_var: flexvolume_relabel_candidate
  register: flexvolume_relabel_cluster

- name: Inspect the drivers and their mounts
  ocp_upgrade.remediation.flexvolume_inspect:
    run_init: "{{ _flexvolume_relabel_remediating is defined }}"
  when: flexvolume_relabel_cluster.results[-1].rules | length > 0
