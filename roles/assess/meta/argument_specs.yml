---
argument_specs:
  main:
    short_description: Find the faults that stand in the way of the upgrade
    description:
      - It writes nothing to the cluster, and does not fail when the cluster is blocked.
      - It leaves the verdict and the findings in C(remediation_result), and takes all the variables of the playbook C(assess).
    # `make generate` writes the rest of this file.
    options:
      remediation_only:
        description: 'The ids of the only rules to run. Default: All rules run.'
        type: raw
      remediation_skip:
        description: The ids of the rules to leave out.
        type: raw
      remediation_inspect_nodes:
        description: Run a read-only script on each node of OpenShift 4, through its machine-config-daemon pod.
        type: raw
        default: false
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
