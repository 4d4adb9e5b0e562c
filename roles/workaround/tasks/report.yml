---
- name: Report, unless one of the collection's playbooks will
  when: _remediation_playbook is not defined or _remediation_playbook is search(' role$')
  block:
    - name: Write the summary and the reports
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]

    - name: Leave the result in remediation_result
      ocp_upgrade.remediation.result:
      register: remediation_result  # noqa: var-naming[no-role-prefix]
