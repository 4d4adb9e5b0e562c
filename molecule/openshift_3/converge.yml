---
- name: Use the cluster's role with none of the collection's playbooks
  hosts: localhost
  gather_facts: false
  roles:
    - ocp_upgrade.remediation.scc_priority

- name: Use the nodes' role with none of the collection's playbooks
  hosts: nodes
  gather_facts: false
  roles:
    - ocp_upgrade.remediation.flexvolume_relabel
