---
galaxy_info:
  author: The ocp_upgrade.remediation maintainers
  description: Keep the samples operator from holding up an update on s390x or ppc64le
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
