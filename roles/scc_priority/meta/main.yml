---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Get the storage migration of OpenShift 3.7 and earlier past SCC admission
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
