"""What a cluster is, in a few facts. It has no rules."""
