---
argument_specs:
  main:
    short_description: Take an OpenShift 4 cluster through its update
    description:
      - For each hop it makes the approved fixes, backs up, requests the update and follows it. Each temporary change is
        put back once it is no longer needed.
      - It fails unless the update went as it was asked for, and leaves the report in C(remediation_result).
      - C(remediation_target_version) is the exact release to update to.
    # `make generate` writes the rest of this file.
    options:
      remediation_only:
        description: 'The ids of the only rules to run. Default: All rules run.'
        type: raw
      remediation_skip:
        description: The ids of the rules to leave out.
        type: raw
      remediation_approve:
        description: The approved fixes, as C(rule:object) entries or, where the rule allows them, globs.
        type: raw
      remediation_plan:
        description: 'A reviewed plan: the path of its file, or its JSON.'
        type: raw
      remediation_route:
        description: 'The exact release of each hop, oldest first. Default: The plan''s route, or else the target
          alone.'
        type: raw
      remediation_backup_command:
        description: A command that takes an etcd backup, as a list of arguments. It must succeed before each
          hop.
        type: raw
      remediation_backup_taken:
        description: 'You have taken an etcd backup yourself: C(true) for the present release, the releases
          or C(every_hop).'
        type: raw
        default: false
      remediation_control_plane_only:
        description: Update only the control plane. Every other pool is paused, and no fix unpauses it.
        type: raw
        default: false
      remediation_resume_pools:
        description: Unpause these pools, one after the other.
        type: raw
      remediation_upgrade_timeout:
        description: How long to wait for one hop, one pool or one backup. The time is in seconds.
        type: raw
        default: 14400
      remediation_hooks:
        description: A task file for each event, such as C(before_hop), which is told of it in C(remediation_event).
        type: raw
      remediation_window_end:
        description: When the maintenance window ends, as an ISO 8601 time with a zone.
        type: raw
      remediation_soak:
        description: The seconds to wait after each hop and each pool, before the health check.
        type: raw
        default: 0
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
