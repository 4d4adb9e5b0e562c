---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Remove unmanaged overrides from the cluster version
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
