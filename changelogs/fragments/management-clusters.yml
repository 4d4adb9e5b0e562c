---
minor_changes:
  - >-
    On a management cluster, the new rules hosted_update_refused, hosted_update_stuck, node_pool_skew and
    node_pool_stuck give advice on each HostedCluster and NodePool. Apply the roles in ``deploy/`` again, and collect new
    gathers with the new ``collect.sh``. Until then these rules are listed as not checked, and the verdict is unchanged.
  - aro_major_update - a new rule blocks an update to OpenShift 5 while Azure Red Hat OpenShift's policy forbids it.
