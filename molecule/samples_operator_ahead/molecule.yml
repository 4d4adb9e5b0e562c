---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: samples_operator
        remediation_target_version: 4.3.18
