---
argument_specs:
  main:
    short_description: Turn SELinux relabelling off for FlexVolume drivers whose volumes cannot take it
    description:
      - Runs on nodes, and wraps the drivers that are declared, or that mounts or events show to need it.
      - It reads the cluster through the host in C(clusters), else a master, else C(localhost).
    options:
      flexvolume_drivers:
        description: Drivers that need the fix, as C(vendor/driver), besides those that mounts or events show.
        type: list
        elements: str
      flexvolume_plugin_dirs:
        description: Where the drivers are. By default the node's configured directory, else the usual ones.
        type: list
        elements: str
      flexvolume_run_init:
        description: Whether C(init) may be run, or a list of drivers. By default only when changes are being made.
        type: raw
      flexvolume_init_timeout:
        description: Seconds that a driver's C(init) may take.
        type: int
        default: 30
      flexvolume_node_service:
        description: The service to restart on 3.7. By default C(atomic-openshift-node) or C(origin-node).
        type: str
      flexvolume_node_name:
        description: The host's name as a Node, where neither its host name nor its inventory name is that.
        type: str
      flexvolume_mount_table:
        description: The node's mount table.
        type: str
        default: /proc/mounts
      flexvolume_config_dir:
        description: The directory that holds C(node/node-config.yaml) and C(master/master-config.yaml).
        type: str
        default: /etc/origin
      remediation_approve:
        description: Drivers to wrap although a DaemonSet may own them, as C(flexvolume_relabel:host/vendor/driver).
        type: list
        elements: str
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
