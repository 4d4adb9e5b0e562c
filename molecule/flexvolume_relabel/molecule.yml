---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: flexvolume_relabel
