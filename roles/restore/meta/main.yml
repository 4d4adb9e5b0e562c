---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Put temporary changes back after the upgrade
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
