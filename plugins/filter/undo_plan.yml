---
DOCUMENTATION:
  name: undo_plan
  short_description: Ask the rules how to take back their changes to a node (internal)
  description:
    - Changes to the cluster need no plan, since their undo records are on the cluster.
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
  options:
    _input:
      description: The path that M(ocp_upgrade.remediation.snapshot) returned, or that file's text.
      type: str
      required: true
    host:
      description: The node's name in the inventory.
      type: str
      required: true

EXAMPLES: |
  plan: "{{ read.snapshot | ocp_upgrade.remediation.undo_plan(inventory_hostname) }}"

RETURN:
  _value:
    description: What was changed, each with the C(changes) that undo it, or none where that is not possible.
    type: list
