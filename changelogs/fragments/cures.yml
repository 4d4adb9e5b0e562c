---
major_changes:
  - >-
    A finding about a stuck operator, pod, API service or release now ends with its cure, from a table of known errors.
    If no cure is known, the finding says so, quotes the decisive message and prints the must-gather command.
minor_changes:
  - >-
    The diagnosis goes on from a webhook or an APIService to its workload, from an SCC to its grant, from a missing
    serving certificate to service-ca, and from a value in a crash to the object that has it. It recognises a condition
    that is left over, and a known risk that was accepted for the update. Apply ``deploy/assess.yaml`` or
    ``deploy/remediate.yaml`` again, because it now lists Services.
  - >-
    The new rules ``vm_migration_quota``, ``scc_granted_to_all`` and ``stored_version`` foresee a quota that refuses a
    migration, a grant of ``privileged`` or ``anyuid`` to everybody, and a stored version that the target drops.
