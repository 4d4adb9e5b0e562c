---
minor_changes:
  - A run starts one ``oc proxy`` for each cluster, also over SSH if the host has ``curl`` 7.52 or later, and replies stay compressed until they reach the controller.
  - An assessment of a must-gather takes about half as long, and one of a live cluster starts sooner and needs less memory.
  - The execution environment has the collection's bytecode, so a job no longer compiles it.
