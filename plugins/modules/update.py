# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: update
short_description: Take one step of an OpenShift 4 update (internal)
description:
  - This is an internal part of the role C(upgrade). Use that role.
  - It takes the step that P(ocp_upgrade.remediation.next_step#filter) has answered with, unless the cluster has changed
    meanwhile so that the answer is another. It then reads the state for the next step.
  - A step that fails does not fail the task. The failure is kept for the report, and the planner is told.
  - In check mode it prints all the steps that a run would take.
options:
  step:
    description: The result of the filter. With none, the task only reads.
    type: dict
  end:
    description: Give up the cluster's Lease, and say which hooks end the run.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes.writes
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Read the cluster
  ocp_upgrade.remediation.update:
  register: read

- name: Take the next step
  ocp_upgrade.remediation.update:
    step: "{{ read.state | ocp_upgrade.remediation.next_step }}"
"""

RETURN = """
state:
  description: The path of the planner's state.
  type: str
  returned: unless the update is over, or a workaround or a hook is to run
workarounds:
  description: The rule whose role is to run now, if the step is a workaround.
  type: list
  elements: str
  returned: unless O(end) is set
hooks:
  description: The C(file) and the C(event) of each hook that is to run now.
  type: list
  elements: dict
  returned: always
failure:
  description: Why this run of the role has failed. Empty if it has not.
  type: str
  returned: if O(end) is set
is_over:
  description: Whether there is no further step.
  type: bool
  returned: unless O(end) is set
assessed:
  description: Whether it has made the last assessment itself.
  type: bool
  returned: when the update is over
"""
