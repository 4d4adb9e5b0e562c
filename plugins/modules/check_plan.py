# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: check_plan
short_description: Fail if the cluster has changed since its plan was made (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - It compares the changes in C(remediation_plan) with those that the rules would make now, and writes nothing.
  - With no plan it does nothing.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Refuse a stale plan
  ocp_upgrade.remediation.check_plan:
"""
