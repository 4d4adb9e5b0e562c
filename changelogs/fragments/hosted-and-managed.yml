---
minor_changes:
  - >-
    The headline says when a cluster is hosted, ROSA, OSD or ARO, and ``report.json`` has that as ``provider`` and
    ``hosted``. From inside a hosted cluster, ``not_checked`` lists the control plane, with the new cause ``hosted``.
bugfixes:
  - >-
    On hosted and managed clusters, a command that the owner cannot run, such as ``oc adm upgrade channel``, gives way to
    the step in the HostedCluster, in OpenShift Cluster Manager or with the provider's support.
  - registry_policy - offers no change on a hosted cluster, which refuses it.
  - cloud_credentials - no longer writes the annotation on ROSA, OSD or ARO, where the provider does.
  - target_not_offered - a hosted cluster with no channel is no longer ``unknown``, and ROSA and OSD are not blocked by their channel.
