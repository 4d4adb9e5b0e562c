"""Clusters whose pods the real scheduler places, and the node-by-node update played out on them."""
