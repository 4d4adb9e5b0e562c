---
- name: Update OpenShift 4
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  serial: "{{ hostvars[groups | ocp_upgrade.remediation.cluster_hosts | first].remediation_cluster.batch | default(1) }}"
  order: inventory
  tasks:
    - name: Update the cluster, unless one before it has failed
      when: remediation_cluster.leads and remediation_cluster.updates_itself is defined
      block:
        - name: Stop at the first failure
          ocp_upgrade.remediation.take_turn:
          register: remediation_turn

        - name: Fix, back up, request and follow each hop
          ocp_upgrade.remediation.update:
          register: remediation_update
          when: remediation_turn.go
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml
