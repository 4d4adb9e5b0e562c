---
- name: Report, unless one of the collection's playbooks will
  ocp_upgrade.remediation.report:
  run_once: true  # noqa: run-once[task]
  when: _remediation_playbook is not defined
