---
argument_specs:
  main:
    short_description: Acknowledge gates that are approved by name
    description:
      - It changes only what C(remediation_approve) names, and reports the rest.
      - An approval has the form C(admin_ack:KEY). A glob approves nothing.
    # `make generate` writes the rest of this file.
    options:
      remediation_approve:
        description: The approved fixes, as C(rule:object) entries or, where the rule allows them, globs.
        type: raw
      remediation_kubeconfig:
        description: 'The cluster''s kubeconfig. Default: The first that names a cluster. Nothing is written
          to a cluster that only C(~/.kube/config) names.'
        type: str
      remediation_context:
        description: 'The context in the kubeconfig. Default: The current context, unless the environment names
          one.'
        type: str
      remediation_oc:
        description: 'The client program. Default: C(oc), C(/usr/local/bin/oc) or C(kubectl).'
        type: str
      remediation_target_version:
        description: 'The target: C(4.19.7), or C(4.19) for any of its patches. Default: The update that is
          requested or running, or else the next minor release.'
        type: raw
      remediation_cluster_version:
        description: 'Overrides the cluster''s present version. Default: Detected.'
        type: raw
      remediation_report_dir:
        description: 'The report directory, on the controller. Default: C(upgrade-report) in the working directory.'
        type: str
