# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: merge_reports
short_description: Make one fleet report from the reports of several runs (internal)
description:
  - This is an internal part of the playbook C(report). Use that.
  - It reads the files that C(remediation_reports) names, and the artifacts of earlier jobs. It reaches no cluster.
extends_documentation_fragment: ocp_upgrade.remediation.attributes.reports
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Merge the reports
  ocp_upgrade.remediation.merge_reports:
  run_once: true
"""

RETURN = """
path:
  description: Where report.json is.
  type: str
  returned: success
verdicts:
  description: Each cluster's verdict, by its name.
  type: dict
  returned: success
failure:
  description: Why the run is to fail. It is empty if the run is not.
  type: str
  returned: success
is_only_verdict:
  description: Whether RV(failure) only repeats a verdict that the summary has given.
  type: bool
  returned: success
"""
