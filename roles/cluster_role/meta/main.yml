---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Give subjects the permissions that they lack
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
