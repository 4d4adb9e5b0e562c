---
- name: Put back what an interrupted run left changed
  ocp_upgrade.remediation.undo:
    rule: "{{ workaround_rule }}"

- name: Read again
  ocp_upgrade.remediation.snapshot:
    rules: ["{{ workaround_rule }}"]
  register: workaround_read

- name: Make and verify the changes
  ansible.builtin.import_tasks: fix.yml
