---
- name: Connect
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  order: inventory
  tasks:
    # It takes on whatever --tags names, and so runs only when the other tasks do not.
    - name: Check the tags
      ocp_upgrade.remediation.check_tags:
      run_once: true  # noqa: run-once[task]
      tags:
        - "{{ ansible_run_tags | difference(['all', 'untagged', 'always', 'tagged']) or ['never'] }}"

    - name: Find the client, the server and its version
      ocp_upgrade.remediation.connect:
      throttle: "{{ 0 if groups.clusters | default([]) else 1 }}"
      register: remediation_cluster
