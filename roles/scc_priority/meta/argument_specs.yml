---
argument_specs:
  main:
    short_description: Get the storage migration of OpenShift 3.7 and earlier past SCC admission
    description:
      - Runs the storage migration. If SCC admission has pods refused, it migrates them with C(privileged) first.
      - The priority is put back afterwards, on failure too.
    # `make generate` writes the rest of this file.
    options:
      scc_priority_migration_timeout:
        description: How long one storage migration may take. The time is in seconds.
        type: int
        default: 7200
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
