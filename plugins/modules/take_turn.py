# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: take_turn
short_description: Say whether this cluster may be changed, given how the run has gone (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - It may not after a failure on it or on a cluster before it, or if the plan was refused for any cluster.
  - Use it in a play with C(serial) set to 1.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Stop at the first failure
  ocp_upgrade.remediation.take_turn:
  register: turn
"""

RETURN = """
go:
  description: Whether it may.
  type: bool
  returned: success
"""
