---
bugfixes:
  - The schedule counts the hops of the route, including a patch update that has to come first.
  - A release candidate such as 4.18.0-rc.2 counts as older than its release everywhere, and not only in the update graph.
