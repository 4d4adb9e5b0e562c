"""Playing the update through, node by node, from the snapshot alone."""
