---
- name: Mark manual cloud credentials as ready for the next release
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: cloud_credentials
