---
minor_changes:
  - >-
    Your own rules can use ``now``, the time of the read, and the test ``older_than``, as in
    ``item.status.lastSuccessfulTime is older_than('1d')``.
