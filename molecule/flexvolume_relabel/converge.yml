---
- name: Use the role alone
  hosts: nodes
  gather_facts: false
  roles:
    - ocp_upgrade.remediation.flexvolume_relabel
