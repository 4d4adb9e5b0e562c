"""What will stop the update of a node, as far as that shows inside the node."""
