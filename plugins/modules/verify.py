# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: verify
short_description: Read again, and fail unless what was changed is fixed (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Takes a fresh snapshot, asks the rules again and keeps their answers for the report.
options:
  rules:
    description: Rule ids.
    type: list
    elements: str
    required: true
  nodes:
    description: The node hosts that count. By default, those of the inventory.
    type: list
    elements: str
  wait_option:
    description: The name of the rule's variable that says how many seconds the fix may take to show.
      By default the rule's own.
    type: str
  every_step:
    description: Fail if a rule planned a step that no M(ocp_upgrade.remediation.change) task was given.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Verify that nothing is missing
  ocp_upgrade.remediation.verify:
    rules: [cluster_role]
"""
