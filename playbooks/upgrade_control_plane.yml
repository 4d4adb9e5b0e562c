---
# An OpenShift 3 control-plane upgrade: assess, remediate, run the installer, restore, and assess again.
- name: Upgrade the control plane
  ansible.builtin.import_playbook: stages/upgrade.yml
  vars:
    _remediation_playbook: upgrade_control_plane
    _flexvolume_relabel_remediating: true
