---
bugfixes:
  - The execution environment gets the ``oc`` of the architecture that it is built on, and no longer always that of x86.
