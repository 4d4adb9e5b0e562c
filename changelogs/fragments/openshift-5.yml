---
minor_changes:
  - The schedule compares a Control Plane Only update for three hops too, as from 4.22 to 5.2.
bugfixes:
  - With no target, a cluster on 4.22 is assessed for 5.0, unless its channel or its offers name only 4.23.
  - The three rules for the monitoring configuration run after 4.22 too, and know the keys of 4.23 and 5.0.
