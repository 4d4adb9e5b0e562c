---
- name: Inspect the inventory's nodes
  ansible.builtin.import_tasks: inspect.yml

- name: Read what the rules need, and ask them
  ocp_upgrade.remediation.assess:
