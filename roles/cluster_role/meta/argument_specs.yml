---
argument_specs:
  main:
    short_description: Give subjects the cluster-wide rules that they lack
    description:
      - Knows the rules that ACM 2.5 left out for C(assisted-service), and takes further ones from the user.
    options:
      cluster_role_grants:
        description: Further subjects, and the rules that each must hold.
        type: list
        elements: dict
        default: []
        options:
          subject:
            description: C(kind) (ServiceAccount, User or Group), C(name) and, for a service account, C(namespace).
            type: dict
            required: true
          rules:
            description: Rules as a ClusterRole has them.
            type: list
            elements: dict
            required: true
          role:
            description: The ClusterRole to patch, where that is safe. By default the subject's only role of its own.
            type: str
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
