# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: report
short_description: Print the summary and write the reports (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - Covers every cluster of the run, so use it with C(run_once).
  - In the playbook C(assess) it saves the plan too.
options:
  interim:
    description: Only print the summary so far. The run goes on, whatever the verdict.
    type: bool
    default: false
extends_documentation_fragment: ocp_upgrade.remediation.attributes.reports
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Report
  ocp_upgrade.remediation.report:
  run_once: true
"""

RETURN = """
path:
  description: Where report.json is.
  type: str
  returned: success
verdicts:
  description: Each cluster's verdict, by its name in the inventory.
  type: dict
  returned: without O(interim)
failure:
  description: Why the run is to fail. It is empty if the run is not.
  type: str
  returned: in the collection's playbooks
is_only_verdict:
  description: Whether RV(failure) only repeats a verdict that the summary has given.
  type: bool
  returned: in the collection's playbooks
"""
