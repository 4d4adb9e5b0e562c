---
- name: Inspect the nodes
  ansible.builtin.import_playbook: nodes.yml
  vars:
    _remediation_node_tasks: inspect
  when: hostvars[groups | ocp_upgrade.remediation.cluster_hosts | first].remediation_plan is defined

- name: Check the plan
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  tasks:
    - name: Compare the plan with the cluster as it is now
      when: remediation_cluster.leads and remediation_plan is defined
      block:
        - name: Refuse a stale plan
          ocp_upgrade.remediation.check_plan:
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml
