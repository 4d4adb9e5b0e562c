---
argument_specs:
  main:
    short_description: Keep the samples operator from holding up an update on s390x or ppc64le
    description:
      - Before the update it sets the operator to C(Removed).
      - Once the update is stuck it deletes the configuration, and puts the settings into the new one.
    options:
      samples_operator_timeout:
        description: Seconds to wait for the new configuration, and again for the operator to report its version.
        type: int
        default: 300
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
