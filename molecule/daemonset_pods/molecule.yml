---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: daemonset_pods
