---
- name: Nodes
  hosts: "{{ groups | ocp_upgrade.remediation.node_hosts or '!all' }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Work on the FlexVolume drivers
      block:
        - name: Run the role's part for this playbook
          ansible.builtin.include_role:
            name: ocp_upgrade.remediation.flexvolume_relabel
            tasks_from: "{{ _remediation_node_tasks }}"
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml
