---
# A whole upgrade: assess, fix, upgrade, put temporary changes back, and assess again.
- name: Upgrade the control plane
  ansible.builtin.import_playbook: stages/upgrade.yml
  vars:
    _remediation_playbook: upgrade_control_plane
    _flexvolume_relabel_remediating: true
