---
- name: Take the steps of {{ workaround_rule }}
  ansible.builtin.include_role:
    name: ocp_upgrade.remediation.{{ workaround_read.roles[workaround_rule] }}
    tasks_from: steps

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: ["{{ workaround_rule }}"]
    every_step: true
