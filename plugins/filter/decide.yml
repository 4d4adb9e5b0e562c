---
DOCUMENTATION:
  name: decide
  short_description: Ask the rules which faults are present (internal)
  description:
    - Runs the snapshot's rules over it. It makes no request to the cluster.
  author: The ocp_upgrade.remediation maintainers
  options:
    _input:
      description: The path that M(ocp_upgrade.remediation.snapshot) returned, or that file's text.
      type: str
      required: true

EXAMPLES: |
  decisions: "{{ read.snapshot | ocp_upgrade.remediation.decide }}"

RETURN:
  _value:
    description: For each rule its C(rule), C(state), C(notes) and C(findings), with the planned C(changes).
    type: list
