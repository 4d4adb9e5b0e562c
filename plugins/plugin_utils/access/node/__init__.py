"""The scripts that run on a node."""
