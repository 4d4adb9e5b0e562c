---
# Finds the faults that stand in the way of the upgrade. Writes nothing.
- name: Connect
  ansible.builtin.import_playbook: stages/connect.yml
  vars:
    _remediation_playbook: assess

- name: Inspect the nodes
  ansible.builtin.import_playbook: stages/nodes.yml
  vars:
    _remediation_playbook: assess
    _remediation_node_tasks: inspect

- name: Assess and report
  ansible.builtin.import_playbook: stages/conclude.yml
  vars:
    _remediation_playbook: assess
