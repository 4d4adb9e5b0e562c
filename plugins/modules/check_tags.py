# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: check_tags
short_description: Fail if --tags would have a playbook do nothing (internal)
description:
  - This is an internal part of the collection's playbooks.
  - The playbooks have no tags. C(remediation_only) and C(remediation_skip) choose the rules.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Check the tags
  ocp_upgrade.remediation.check_tags:
"""
