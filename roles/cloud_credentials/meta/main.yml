---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Mark manual cloud credentials as ready for the next release
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
