---
- name: Assess
  ansible.builtin.import_playbook: decide.yml

- name: Report
  # With the nodes, so that a run whose --limit leaves the cluster out still ends in a verdict.
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts + groups | ocp_upgrade.remediation.node_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Report
      ansible.builtin.import_tasks: tasks/report.yml
