# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: assess
short_description: Read what the rules need, ask them, and keep their decisions (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Does what M(ocp_upgrade.remediation.snapshot), P(ocp_upgrade.remediation.decide#filter) and
    M(ocp_upgrade.remediation.record) do in turn, with no file between them.
  - It does nothing on a host that does not have the cluster's client.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Ask the rules about the cluster as it is now
  ocp_upgrade.remediation.assess:
"""
