---
# Applies the workaround for each fault that it finds, and verifies it.
- name: Connect
  ansible.builtin.import_playbook: stages/connect.yml
  vars:
    _remediation_playbook: remediate

- name: Check the plan before the first write
  ansible.builtin.import_playbook: stages/check_plan.yml
  vars:
    _remediation_playbook: remediate
    _flexvolume_relabel_remediating: true

- name: Remediate the cluster
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  serial: 1
  order: inventory
  vars:
    _remediation_playbook: remediate
  tasks:
    - name: Stop at the first failure
      ocp_upgrade.remediation.take_turn:
      register: remediation_turn
      when: remediation_cluster.leads

    - name: Run the role of each rule that applies
      ansible.builtin.include_tasks: stages/tasks/workaround.yml
      loop: "{{ remediation_cluster.roles if remediation_turn.go | default(false) else [] }}"
      loop_control:
        loop_var: remediation_role

- name: Remediate the nodes
  ansible.builtin.import_playbook: stages/nodes.yml
  vars:
    _remediation_playbook: remediate
    _remediation_node_tasks: main

- name: Assess and report
  ansible.builtin.import_playbook: stages/conclude.yml
  vars:
    _remediation_playbook: remediate
