---
minor_changes:
  - >-
    pdb_blocks_drain - a budget that CloudNativePG, EDB, Crunchy, Zalando, ECK, Strimzi or a hosted control plane owns
    gets the cure in that owner's own settings, and the finding says which cure is temporary.
bugfixes:
  - pdb_blocks_drain - no longer tells the owner of a custom resource to set ``spec.minAvailable``, which it does not have.
  - >-
    pdb_blocks_drain - the primary of an EDB or Zalando database no longer blocks if it has a ready replica on another
    node. To tell, the rule lists those operators' objects, so apply the roles in ``deploy/`` again.
