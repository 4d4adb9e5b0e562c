# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: undo
short_description: Take changes back (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - With no options, works through the cluster's undo records, newest first. It undoes the temporary changes, or all
    changes of the rules that C(remediation_only) names.
  - It fails where someone has edited the object since, and leaves their edit.
options:
  rule:
    description: Undo just this rule's temporary changes.
    type: str
  plan:
    description: The result of P(ocp_upgrade.remediation.undo_plan#filter), to work on this node and not the cluster.
    type: list
    elements: dict
  steps:
    description: The steps of O(plan) to take.
    type: list
    elements: str
    default: []
  after_installer:
    description:
      - Undo the temporary changes alone, whatever C(remediation_only) names, and wait for the server for
        C(remediation_installer_api_timeout).
    type: bool
    default: false
  after_upgrade:
    description:
      - Undo just the changes that must outlast an OpenShift 4 upgrade, which are otherwise left.
        Run M(ocp_upgrade.remediation.await_upgrade) first.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes.writes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Put the priority back
  ocp_upgrade.remediation.undo:
    rule: scc_priority
"""

RETURN = """
changes:
  description: What was done, or would be.
  type: list
  returned: changed
"""
