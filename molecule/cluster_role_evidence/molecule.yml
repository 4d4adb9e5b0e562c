---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: cluster_role
        remediation_approve:
          - cluster_role:backup/agent:list+watch:persistentvolumes
          # Only a tenant's forged line asks for this. Even approved, it is never granted.
          - cluster_role:backup/agent:list:secrets
