---
argument_specs:
  main:
    short_description: Get the storage migration of OpenShift 3.7 and earlier past SCC admission
    description:
      - Runs the storage migration. If SCC admission has pods refused, it migrates them with C(privileged) first.
      - The priority is put back afterwards, on failure too.
    options:
      scc_priority_migration_timeout:
        description: Seconds that one migration may take.
        type: int
        default: 7200
      remediation_kubeconfig:
        description: The cluster's kubeconfig. Nothing is written unless this, a context or C(KUBECONFIG) names it.
        type: str
      remediation_context:
        description: The context in the kubeconfig.
        type: str
      remediation_oc:
        description: The client. By default C(oc), else C(kubectl).
        type: str
      remediation_cluster_version:
        description: Overrides the OpenShift version that is detected.
        type: raw
      remediation_target_version:
        description: Where the upgrade goes. By default the update in progress, else the next minor release.
        type: raw
      remediation_report_dir:
        description: Where report.json goes, on the controller. By default C(upgrade-report).
        type: str
