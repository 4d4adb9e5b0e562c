---
DOCUMENTATION:
  name: node_hosts
  short_description: The hosts on which node-level rules run (internal)
  description:
    - The groups C(nodes), C(workers) and C(new_workers). None if C(clusters) has several hosts.
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
  options:
    _input:
      description: Ansible's C(groups).
      type: dict
      required: true

EXAMPLES: |
  hosts: "{{ groups | ocp_upgrade.remediation.node_hosts }}"

RETURN:
  _value:
    description: Host names.
    type: list
