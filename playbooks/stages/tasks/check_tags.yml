---
# It takes on whatever --tags names, and so runs only when the other tasks do not.
- name: Check the tags
  ocp_upgrade.remediation.check_tags:
  run_once: true  # noqa: run-once[task]
  tags:
    - "{{ ansible_run_tags | difference(['all', 'untagged', 'always', 'tagged']) or ['never'] }}"
