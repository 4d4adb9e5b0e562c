"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: check_tags
short_description: Fail if --tags would have a playbook do nothing (internal)
description:
  - This is an internal part of the collection's playbooks.
  - The playbooks have no tags. C(remediation_only) and C(remediation_skip) choose the rules.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers
"""

EXAMPLES = """
- name: Check the tags
  ocp_upgrade.remediation.check_tags:
"""
