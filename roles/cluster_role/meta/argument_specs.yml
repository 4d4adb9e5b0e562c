---
argument_specs:
  main:
    short_description: Add the RBAC rules that ACM's assisted-service, or another account, lacks
    description:
      - Knows the rules that ACM 2.5 left out for C(assisted-service), and takes further ones from the user.
      - Works out others from logs, events and ClusterServiceVersions, and grants those that are approved.
      - To grant a proposed rule, put it in C(remediation_approve) as the report spells it. A glob approves nothing.
    # `make generate` writes the rest of this file.
    options:
      remediation_approve:
        description: The approved fixes, as C(rule:object) entries or, where the rule allows them, globs.
        type: raw
      cluster_role_grants:
        description: Permissions that you declare, as subjects and their rules.
        type: list
        elements: dict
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
            description: The ClusterRole to patch, where that is safe. By default the subject's only role of
              its own.
            type: str
      cluster_role_log_files:
        description: Logs or audit logs on the controller, plain or gzipped, to search for denials.
        type: list
        elements: path
      cluster_role_log_limit:
        description: How many crash-looping containers' logs to read. C(0) reads none.
        type: int
        default: 100
      cluster_role_csv_files:
        description: ClusterServiceVersion files to check. Each is a path, or C(path) and C(namespace).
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
