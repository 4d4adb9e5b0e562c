---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rule: scc_priority
        # The client that has the command. The integration tests cover one that lacks it.
        remediation_oc: "{{ lab_directory }}/oc-3.6"
