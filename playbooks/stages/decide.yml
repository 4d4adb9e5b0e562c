---
- name: Assess
  hosts: "{{ _remediation_hosts | default(groups | ocp_upgrade.remediation.cluster_hosts) }}"
  gather_facts: false
  tasks:
    - name: Ask the rules about the cluster as it is now
      when: remediation_cluster.leads and not upgrade_read.assessed | default(false)
      block:
        - name: Read what the rules need, and ask them
          ocp_upgrade.remediation.assess:
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml
