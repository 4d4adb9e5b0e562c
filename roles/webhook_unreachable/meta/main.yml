---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Let requests past dead admission webhooks, until restore
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
