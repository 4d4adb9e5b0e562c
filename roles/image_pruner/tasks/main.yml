---
- name: Run the image pruner again after a failure
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: image_pruner
