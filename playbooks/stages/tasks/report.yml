---
- name: Write the summary and the reports
  ocp_upgrade.remediation.report:
  run_once: true  # noqa: run-once[task]
  register: remediation_report

- name: Verdict
  ansible.builtin.import_tasks: verdict.yml
