---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Get DaemonSets the pods that they lack
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
