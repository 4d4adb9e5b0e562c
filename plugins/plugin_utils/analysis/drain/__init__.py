"""What keeps a node from draining."""
