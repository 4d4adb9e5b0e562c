---
bugfixes:
  - A ClusterServiceVersion file whose YAML aliases stand for more than 100,000 values is refused, and no longer hangs the run.
  - Own rules - ``from_yaml`` takes a text with more than 20 aliases, and keeps a date as it was written.
  - The message for a YAML file with an open bracket or quote names the line on which it opens.
