---
- name: Use the roles with none of the collection's playbooks
  hosts: nodes
  gather_facts: false
  roles:
    - ocp_upgrade.remediation.scc_priority
    - ocp_upgrade.remediation.flexvolume_relabel
