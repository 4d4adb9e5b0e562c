# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: connect
short_description: Find the client, the server and its version (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Checks the C(remediation_*) variables, shows the server and its version, and opens the cluster for the tasks
    that follow on this host.
  - Of several hosts in the group C(masters), the first that answers leads. Use C(throttle) to keep their order.
  - In the playbook and the role C(assess) it goes on as M(ocp_upgrade.remediation.assess) does, unless there are node
    hosts to inspect first.
options:
  rules:
    description: Rule ids. By default, all that are selected and apply.
    type: list
    elements: str
  writes:
    description: Fail at once unless the user named the cluster.
    type: bool
    default: false
  reads:
    description: Take a snapshot too, unless there are node hosts to inspect first.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Connect to the cluster
  ocp_upgrade.remediation.connect:
    rules: [cluster_role]
  throttle: 1
  register: cluster
"""

RETURN = """
lead:
  description: The host that has the client.
  type: str
  returned: success
leads:
  description: Whether that is this host.
  type: bool
  returned: success
rules:
  description: The rules that are selected and apply. Empty on a host that does not lead.
  type: list
  returned: success
snapshot:
  description: The path of the snapshot.
  type: str
  returned: if one was taken
assessed:
  description: Whether it has asked the rules too.
  type: bool
  returned: success
only:
  description: Those of them that C(remediation_only) names.
  type: list
  returned: success
roles:
  description: The roles that apply their workarounds to the cluster.
  type: list
  returned: success
last_roles:
  description: The roles that must be the last before the OpenShift 3 installer.
  type: list
  returned: success
"""
