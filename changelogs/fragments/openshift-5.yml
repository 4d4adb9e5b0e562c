---
minor_changes:
  - The schedule compares a Control Plane Only update for three hops too, as from 4.22 to 5.2.
  - >-
    boot_image_skew - a new rule foresees that a cluster with boot images from before 4.13 cannot leave 4.22. On bare
    metal it reads Provisionings, so apply the roles in ``deploy/`` again.
  - admin_ack - foresees the gates of later hops, among them those for arm64 nodes on 4.18 and for mirrors on 4.20.
  - operator_not_upgradeable - gives the cure for the refusals of the storage, credential, ingress and other operators.
  - Each hop of the route shows its notes and advice, also as ``notes`` in ``report.json``.
bugfixes:
  - A cluster or target that is newer than 5.0 gets a note that the collection does not know it.
  - operator_not_upgradeable - on 5.0, several refusals no longer give an extra blocker with no cause.
  - target_not_offered - a route that ends at a preview which you did not name is ``unknown``.
  - With no target, a cluster on 4.22 is assessed for 5.0, unless its channel or its offers name only 4.23.
  - The three rules for the monitoring configuration run after 4.22 too, and know the keys of 4.23 and 5.0.
