---
- name: Have OLM unpack a failed bundle again
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: olm_bundle_unpack
