---
- name: Connect
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  order: inventory
  tasks:
    - name: Check the tags
      ansible.builtin.import_tasks: tasks/check_tags.yml

    - name: Find the client, the server and its version
      ocp_upgrade.remediation.connect:
      throttle: "{{ 0 if groups.clusters | default([]) else 1 }}"
      register: remediation_cluster
