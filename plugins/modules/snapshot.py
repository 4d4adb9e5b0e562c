# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: snapshot
short_description: Read what the rules need (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Reads only what the rules declare, into a private file that lasts for the run. What cannot be read is noted, and
    makes its rule unknown.
options:
  rules:
    description: Rule ids. By default, all that are selected and apply.
    type: list
    elements: str
  nodes:
    description: The node hosts that count. By default, those of the inventory.
    type: list
    elements: str
  if_needed:
    description: Ask the rules at once, and write the file only if their roles have something to change, undo or verify.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Read the SCCs
  ocp_upgrade.remediation.snapshot:
    rules: [scc_priority]
  register: read
"""

RETURN = """
snapshot:
  description: The file's path, for P(ocp_upgrade.remediation.decide#filter).
  type: str
  returned: unless O(if_needed) finds no need
leftovers:
  description: The rules whose temporary changes an interrupted run has left in place.
  type: list
  returned: success
"""
