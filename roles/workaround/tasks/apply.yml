---
- name: Read what is needed for {{ workaround_rule }}
  ocp_upgrade.remediation.snapshot:
    rules: ["{{ workaround_rule }}"]
  register: workaround_read

- name: Finish what an interrupted run left
  ansible.builtin.include_tasks: leftovers.yml
  when: workaround_rule in workaround_read.leftovers

- name: Take the steps of {{ workaround_rule }}
  ansible.builtin.include_role:
    name: ocp_upgrade.remediation.{{ workaround_read.roles[workaround_rule] }}
    tasks_from: steps

- name: Verify that the fault is gone
  ocp_upgrade.remediation.verify:
    rules: ["{{ workaround_rule }}"]
    every_step: true
