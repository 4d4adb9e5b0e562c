# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: await_upgrade
short_description: Wait until an OpenShift 4 upgrade has finished, pools included (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - It waits only if a change that must outlast the upgrade is to be undone, and not with C(remediation_restore_now).
  - It fails after C(remediation_restore_timeout), and at once if no upgrade has happened or a paused pool is behind.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Wait for the upgrade
  ocp_upgrade.remediation.await_upgrade:
"""

RETURN = """
held:
  description: How many such changes there are.
  type: int
  returned: success
"""
