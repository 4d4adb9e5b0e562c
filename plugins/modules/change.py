# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: change
short_description: Make the changes that the rules planned (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Stores each change's undo record, then makes the change if the object is still as it was read.
options:
  decisions:
    description: The result of P(ocp_upgrade.remediation.decide#filter).
    type: list
    elements: dict
    required: true
  steps:
    description: Make the changes of these steps. A change to a node is made only by that node's task.
    type: list
    elements: str
    required: true
extends_documentation_fragment: ocp_upgrade.remediation.attributes.writes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Add the missing rules
  ocp_upgrade.remediation.change:
    decisions: "{{ read.snapshot | ocp_upgrade.remediation.decide }}"
    steps: [grant, review]
"""

RETURN = """
changes:
  description: What was done, or would be.
  type: list
  returned: changed
"""
