"""Documentation for the action plugin of this name."""

DOCUMENTATION = """
module: update
short_description: Take an OpenShift 4 cluster through its update (internal)
description:
  - This is an internal part of the collection's roles and playbooks. Use those, unless you are writing a role.
  - A step of the playbook C(upgrade_control_plane). For each hop it assesses, makes the approved fixes, backs up,
    requests the update and follows it. Each temporary change is put back once it is no longer needed.
  - In check mode it prints the steps.
extends_documentation_fragment: ocp_upgrade.remediation.attributes.writes
author: The ocp_upgrade.remediation maintainers
"""

EXAMPLES = """
- name: Update the cluster
  ocp_upgrade.remediation.update:
"""

RETURN = """
assessed:
  description: Whether it has made the last assessment itself.
  type: bool
  returned: when the update is complete
"""
