---
argument_specs:
  main:
    short_description: Keep the samples operator from holding up an update on s390x or ppc64le
    description:
      - Before the update it sets the operator to C(Removed).
      - Once the update is stuck it deletes the configuration, and puts the settings into the new one.
    # `make generate` writes the rest of this file.
    options:
      samples_operator_timeout:
        description: How long to wait for the samples operator's new configuration, and again for the operator
          to report its version. The time is in seconds.
        type: int
        default: 300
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
