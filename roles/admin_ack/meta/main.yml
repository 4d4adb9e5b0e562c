---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Acknowledge gates that are approved by name
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
