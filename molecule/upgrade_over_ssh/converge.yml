---
- name: Upgrade through the second master, since the first is down
  ansible.builtin.import_playbook: ocp_upgrade.remediation.upgrade_control_plane
