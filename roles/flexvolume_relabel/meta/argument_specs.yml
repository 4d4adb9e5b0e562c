---
argument_specs:
  main:
    short_description: Turn SELinux relabelling off for FlexVolume drivers whose volumes cannot take it
    description:
      - Runs on nodes, and wraps the drivers that are declared, or that mounts or events show to need it.
      - It reads the cluster through the host in C(clusters), else a master, else C(localhost).
      - To wrap a driver that a DaemonSet may own, put C(flexvolume_relabel:host/vendor/driver) in
        C(remediation_approve).
    # `make generate` writes the rest of this file.
    options:
      remediation_approve:
        description: The approved fixes, as C(rule:object) entries or, where the rule allows them, globs.
        type: raw
      flexvolume_drivers:
        description: The drivers that need the fix, as C(vendor/driver), besides those that mounts or events
          show.
        type: list
        elements: str
      flexvolume_plugin_dirs:
        description: 'Where the drivers are. Default: C(volume-plugin-dir) from the 3.x configuration. Otherwise
          C(kubelet-plugins/volume/exec) under C(/usr/libexec/kubernetes), C(/etc/origin) and C(/etc/kubernetes).'
        type: list
        elements: str
      flexvolume_run_init:
        description: 'C(true), C(false), or the drivers whose C(init) may run. Default: Only when changes are
          being made.'
        type: raw
      flexvolume_init_timeout:
        description: How long one C(init) may take. It may print up to 64 KiB. The time is in seconds.
        type: int
        default: 30
      flexvolume_node_service:
        description: 'The service to restart on 3.7. Default: C(atomic-openshift-node) or C(origin-node).'
        type: str
      flexvolume_node_name:
        description: 'The host''s name as a Node. Default: Its host name or inventory name.'
        type: str
      flexvolume_mount_table:
        description: The node's mount table.
        type: str
        default: /proc/mounts
      flexvolume_config_dir:
        description: The directory with 3.x's C(node/node-config.yaml) and C(master/master-config.yaml).
        type: str
        default: /etc/origin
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
