"""What stands in for a connection: a must-gather, and a copy of the update graph's data."""
