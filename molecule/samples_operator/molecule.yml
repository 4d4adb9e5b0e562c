---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: samples_operator
