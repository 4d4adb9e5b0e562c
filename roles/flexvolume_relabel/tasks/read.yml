---
- name: Read who uses and who installs the drivers
  ocp_upgrade.remediation.snapshot:
    rules: [flexvolume_relabel]
    nodes: "{{ ansible_play_hosts_all }}"
  delegate_to: "{{ flexvolume_relabel_cluster.results[-1].lead }}"
  run_once: true  # noqa: run-once[task]
  register: flexvolume_relabel_read
