---
argument_specs:
  main:
    short_description: Apply the workaround of any one rule, verify it and report
    description:
      - The other roles call this one. Use it directly for a rule that has no role of its own, such as one of yours.
    options:
      workaround_rule:
        description: The rule's id.
        type: str
        required: true
      remediation_rules:
        description: Files of your own rules, or directories of them, on the controller. A path or a list of paths.
        type: raw
      remediation_rules_timeout:
        description: The seconds that a fix may take to show, for a rule whose condition looks at the object's status.
        type: int
        default: 120
      remediation_approve:
        description: Consent, as C(RULE:OBJECT). Globs work.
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
