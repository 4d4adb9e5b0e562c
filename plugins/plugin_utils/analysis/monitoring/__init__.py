"""What the cluster's monitoring knows: its alerts, and the answers to queries."""
