---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Move the nodes to cgroup v2
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
