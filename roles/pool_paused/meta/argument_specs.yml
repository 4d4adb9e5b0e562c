---
argument_specs:
  main:
    short_description: Unpause machine config pools
    description:
      - It changes only what C(remediation_approve) names, and reports the rest.
    options:
      remediation_approve:
        description: Consent, as C(pool_paused:POOL). Globs work.
        type: list
        elements: str
        default: []
      remediation_control_plane_only:
        description: Only the control plane is to be updated, so no other pool is unpaused.
        type: bool
        default: false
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
