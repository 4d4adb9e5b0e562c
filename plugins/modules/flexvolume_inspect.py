# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: flexvolume_inspect
short_description: Look at a node's FlexVolume drivers and mounts (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Needs a shell and coreutils on the node, and no Python. Later snapshots hold what it saw.
  - A node that cannot be reached or read does not fail the task. The rules report it as unknown.
options:
  run_init:
    description: Run each driver's C(init) where C(flexvolume_run_init) is not set. Ignored in check mode.
    type: bool
    default: false
  if_needed:
    description: Do nothing unless the host is one of the inventory's nodes, and a rule that applies looks at nodes.
    type: bool
    default: false
attributes:
  check_mode:
    description: Runs C(init) only where C(flexvolume_run_init) allows it.
    support: full
  diff_mode:
    description: It changes nothing.
    support: none
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Inspect the drivers
  ocp_upgrade.remediation.flexvolume_inspect:
"""

RETURN = """
drivers:
  description: The driver directories.
  type: list
  returned: success
"""
