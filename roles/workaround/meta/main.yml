---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: What the roles of the workarounds have in common
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
