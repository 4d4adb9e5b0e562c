---
minor_changes:
  - >-
    pool_degraded - gives the cause and the cure of the machine config daemon's and rpm-ostree's errors, as commands
    that say whether they reboot the node and how to undo them.
  - >-
    node_not_ready - says what sets the nodes that did not come back from their reboot apart from the others, and how
    to boot the previous entry.
  - update_stuck - recognises a rollback, and a node, pool or ClusterVersion whose state contradicts itself.
  - >-
    During an update, ``assess`` says whether it is progressing, slow or stalled, the time left, which nodes are
    draining or rebooting, which pools are paused, an earlier update that never completed, and the alerts that began
    meanwhile. ``report.json`` has these under ``update``.
bugfixes:
  - Pods and operators that wait for a degraded node are reported as its symptoms, and the cause is listed first.
  - The summary never cuts the line that names the cause of a stall, nor the cure.
  - >-
    node_not_ready - a worker whose pool has ``maxUnavailable`` to spare is advice, unless it is not ready while
    operators have yet to update.
  - pdb_blocks_drain - a pod that a drain has just moved gets 30 minutes to start before its budget blocks.
  - >-
    An installation, a move to the multi-architecture image and a rollback are no longer called an update, and a
    failure of several lines is shown whole.
  - admin_ack, operator_not_upgradeable - what the ClusterVersion says counts even if the gates or the operators cannot be read.
  - target_not_offered - says so when the cluster's own lack of offers overrules the update graph.
