---
major_changes:
  - Seven rules foresee what will stop the update of an OpenShift 4 node, and print the cure with its reboot and its
    undo. They are ``node_packages``, ``node_disk_space``, ``node_cpu_level``, ``node_boot_loader``, ``node_drift``,
    ``node_selinux`` and ``node_okd_boot``. Apply ``deploy/assess.yaml`` or ``deploy/remediate.yaml`` again, and use the
    new ``deploy/collect.sh``, which also saves the nodes' metrics.
  - With ``remediation_inspect_nodes=true``, a run starts one read-only script in each machine-config-daemon pod. That
    needs cluster-admin, or the new ``deploy/inspect-nodes.yaml``.
minor_changes:
  - What only an inspection of the nodes would show is listed in ``not_checked`` with the cause ``not_inspected``. Those
    rules are ``unknown``, and the verdict does not depend on them, so a ``ready`` cluster can have such an entry.
  - If you skip the monitoring's rules because the monitoring cannot be reached, skip ``node_disk_space`` too.
