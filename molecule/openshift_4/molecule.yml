---
platforms:
  - name: cluster
    groups: [clusters]
provisioner:
  inventory:
    host_vars:
      cluster:
        lab_rules:
          - webhook_unreachable
          - pdb_blocks_drain
          - admin_ack
          - cgroup_v1
          - cloud_credentials
          - cluster_role
          - cluster_version_overrides
          - daemonset_pods
          - image_pruner
          - machine_health_check
          - olm_bundle_unpack
          - olm_max_version
          - pool_paused
        remediation_restore_now: true
        remediation_catalogs: {"4.18": "{{ lab_directory }}/catalog-4.18.json"}
        remediation_approve:
          - admin_ack:ack-4.18-gateway-api-management-in-4.19
          - cgroup_v1:cluster
          - cloud_credentials:4.19
          - cluster_role:backup/agent:list+watch:persistentvolumes
          # Only a tenant's forged line asks for this. Even approved, it is never granted.
          - cluster_role:backup/agent:list:secrets
          - cluster_version_overrides:version
          - image_pruner:cluster
          - machine_health_check:openshift-machine-api/workers
          - olm_bundle_unpack:openshift-marketplace/*
          - olm_max_version:ledger/db
          - pdb_blocks_drain:shop/db
          - pool_paused:master
          - webhook_unreachable:policy
