# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: installer
short_description: Run the OpenShift 3 installer, if the cluster is ready (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - A step of the playbook C(upgrade_control_plane). It runs C(remediation_installer_command) on the controller, with
    the output in a log beside the report, and fails if that does.
  - It starts nothing unless the last decisions make the verdict C(ready), and nothing in check mode.
options:
  ask_only:
    description: Only say whether the storage migration is all that is left to do.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes.writes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Run the installer
  ocp_upgrade.remediation.installer:
"""

RETURN = """
installer:
  description: How it went, as in the report.
  type: dict
  returned: without O(ask_only)
migrate:
  description: Whether to run the C(last_roles) of M(ocp_upgrade.remediation.connect) now.
  type: bool
  returned: with O(ask_only)
"""
