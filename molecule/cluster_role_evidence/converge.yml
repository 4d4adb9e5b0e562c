---
- name: Use the role alone
  hosts: localhost
  gather_facts: false
  roles:
    - ocp_upgrade.remediation.cluster_role
