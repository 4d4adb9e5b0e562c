---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Turn SELinux relabelling off for FlexVolume drivers whose volumes cannot take it
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
