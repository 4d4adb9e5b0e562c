---
# Finds the faults that stand in the way of the upgrade. Writes nothing.
- name: Assess
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  order: inventory
  vars:
    _remediation_playbook: assess
  tasks:
    - name: Check the tags
      ansible.builtin.import_tasks: stages/tasks/check_tags.yml

    - name: Assess each cluster
      block:
        # If the inventory has nodes, it only connects, and the next play asks the rules.
        - name: Read the cluster, and ask the rules
          ocp_upgrade.remediation.connect:
          throttle: "{{ 0 if groups.clusters | default([]) else 1 }}"
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: stages/tasks/keep_failure.yml

- name: Report
  # With the nodes, so that a run whose --limit leaves the cluster out still ends in a verdict.
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts + groups | ocp_upgrade.remediation.node_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  vars:
    _remediation_playbook: assess
  tasks:
    - name: Assess the cluster with its nodes
      # A condition alone would print a line for each task that it skips. It is for a run with --tags, which overrule never.
      tags: ["{{ 'untagged' if groups | ocp_upgrade.remediation.node_hosts else 'never' }}"]
      when: groups | ocp_upgrade.remediation.node_hosts | length > 0
      block:
        - name: Connect the nodes to their cluster
          ocp_upgrade.remediation.connect:
          delegate_to: "{{ remediation_candidate }}"
          run_once: true  # noqa: run-once[task]
          loop: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
          loop_control:
            loop_var: remediation_candidate

        - name: Inspect the nodes' FlexVolume drivers
          ocp_upgrade.remediation.flexvolume_inspect:
            if_needed: true

        - name: Read what the rules need, and ask them
          ocp_upgrade.remediation.assess:
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: stages/tasks/keep_failure.yml

    - name: Report
      ansible.builtin.import_tasks: stages/tasks/report.yml
