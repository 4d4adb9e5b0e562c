---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: cluster_role
