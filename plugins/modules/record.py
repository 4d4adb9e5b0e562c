# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: record
short_description: Keep decisions or a failure for the report (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Adds to what M(ocp_upgrade.remediation.report) will say.
options:
  decisions:
    description: The result of P(ocp_upgrade.remediation.decide#filter).
    type: list
    elements: dict
  error:
    description: The message of a task that failed. The cluster is then not ready.
    type: str
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Decide which faults are present
  ocp_upgrade.remediation.record:
    decisions: "{{ read.snapshot | ocp_upgrade.remediation.decide }}"
"""

RETURN = """
decisions:
  description: The decisions, for later tasks.
  type: list
  returned: when given
"""
