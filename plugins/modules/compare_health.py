# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: compare_health
short_description: Compare an OpenShift 4 cluster's health with that before its update (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - It does nothing unless the cluster has a health note and has been updated since that was taken.
  - It gives things time to settle, and fails for a finding of C(workload_regressed) that blocks. Otherwise it deletes
    the note, unless a pool has yet to be updated.
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Compare the cluster's health with that before the update
  ocp_upgrade.remediation.compare_health:
"""
