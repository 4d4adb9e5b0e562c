---
DOCUMENTATION:
  name: cluster_hosts
  short_description: The hosts on which cluster work is done (internal)
  description:
    - The group C(clusters), else C(masters), else C(localhost).
    - Of C(clusters), the hosts that are also in the group C(canary) come first.
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
  options:
    _input:
      description: Ansible's C(groups).
      type: dict
      required: true

EXAMPLES: |
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"

RETURN:
  _value:
    description: Host names.
    type: list
