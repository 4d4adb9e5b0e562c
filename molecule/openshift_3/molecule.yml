---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rules: [scc_priority, flexvolume_relabel]
        # The client that has the migration. The integration tests cover one that lacks it.
        remediation_oc: "{{ lab_directory }}/oc-3.6"
