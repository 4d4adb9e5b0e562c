---
argument_specs:
  main:
    short_description: Put temporary changes back after the upgrade
    description:
      - It waits for an update that is under way, undoes the changes, and assesses the cluster again.
      - It leaves the verdict and the findings in C(remediation_result).
    options:
      remediation_restore_now:
        description: Do not wait for the upgrade to finish.
        type: bool
        default: false
      remediation_only:
        description: The ids of the only rules whose changes to undo. Their lasting changes are undone too.
        type: raw
      remediation_skip:
        description: The ids of rules to leave out, as a list or with commas between them.
        type: raw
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
