---
- name: Apply one workaround, whatever became of the others
  block:
    - name: Run the role {{ remediation_role }}
      ansible.builtin.import_role:
        name: ocp_upgrade.remediation.workaround
        tasks_from: apply
      vars:
        workaround_rule: "{{ remediation_role }}"
  rescue:
    - name: Keep the failure for the report
      ansible.builtin.import_tasks: keep_failure.yml
