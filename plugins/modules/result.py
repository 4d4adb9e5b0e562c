# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: result
short_description: Return the cluster's part of the report (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Every role ends with this task, and registers it as C(remediation_result).
attributes:
  check_mode:
    description: It changes nothing.
    support: full
  diff_mode:
    description: It changes nothing.
    support: none
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Hand the result over
  ocp_upgrade.remediation.result:
  register: remediation_result
"""

RETURN = """
verdict:
  description: V(ready), V(blocked) or V(unknown). The cluster's other fields in report.json are returned too.
  type: str
  returned: success
findings:
  description: As in report.json.
  type: list
  elements: dict
  returned: success
"""
