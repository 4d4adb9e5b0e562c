---
# This task only sets the exit code. Ansible calls any exit code but 0 an error.
# It is not a crash: the message gives the verdict, or what went wrong.
- name: Verdict
  ansible.builtin.fail:
    msg: "{{ remediation_report.failure }}"
  run_once: true  # noqa: run-once[task]
  failed_when: remediation_report.failure | length > 0
