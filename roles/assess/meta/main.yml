---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Find the faults that stand in the way of the upgrade
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
