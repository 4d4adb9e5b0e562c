---
- name: Read what is needed for {{ workaround_rule }}
  ocp_upgrade.remediation.snapshot:
    rules: ["{{ workaround_rule }}"]
    if_needed: true
  register: workaround_read

- name: Make and verify the changes of {{ workaround_rule }}
  ansible.builtin.include_tasks: "{{ 'leftovers.yml' if workaround_rule in workaround_read.leftovers else 'fix.yml' }}"
  when: workaround_read.snapshot is defined
