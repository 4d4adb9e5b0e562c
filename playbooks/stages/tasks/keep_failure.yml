---
# When every host of a play fails, Ansible runs no later play, and there would be no report.
- name: Keep the failure for the report
  ocp_upgrade.remediation.record:
    error: "{{ ansible_failed_result.msg | default('') }}"
