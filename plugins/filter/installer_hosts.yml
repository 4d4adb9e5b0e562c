---
DOCUMENTATION:
  name: installer_hosts
  short_description: The hosts whose cluster is upgraded by the OpenShift 3 installer (internal)
  description:
    - The cluster hosts, without those on which C(connect) has found OpenShift 4.
  positional: variables
  options:
    _input:
      description: The inventory's groups.
      type: dict
      required: true
    variables:
      description: The hosts' variables.
      type: dict
      required: true
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)

EXAMPLES: |
  hosts: "{{ groups | ocp_upgrade.remediation.installer_hosts(hostvars) }}"

RETURN:
  _value:
    description: A host pattern, which matches nothing if there is no such host.
    type: list
    elements: str
