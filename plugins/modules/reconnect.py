# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: reconnect
short_description: Wait for the API after the installer, and find the version again (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - A step of the playbook C(upgrade_control_plane). Run it on all masters at once, and the first that answers leads.
  - If none does within C(remediation_installer_api_timeout), the report has that as an error.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Wait for the API
  ocp_upgrade.remediation.reconnect:
  register: cluster
"""

RETURN = """
leads:
  description: Whether this host now speaks for the cluster.
  type: bool
  returned: success
"""
