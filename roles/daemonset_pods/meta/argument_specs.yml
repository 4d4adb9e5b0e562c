---
argument_specs:
  main:
    short_description: Get DaemonSets the pods that they lack
    description:
      - Puts back what the DaemonSet controller's role lacks, clears a project's node selector, and explains the rest.
    options:
      daemonset_pods_timeout:
        description: Seconds to wait for the pods after a fix.
        type: int
        default: 120
      osm_default_node_selector:
        description: A 3.x cluster's default node selector, as openshift-ansible's inventory has it.
        type: str
        default: ""
      remediation_approve:
        description: Consent to clear a node selector or change a protected role, as C(daemonset_pods:NAMESPACE/NAME).
        type: list
        elements: str
        default: []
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
