"""Whether the cluster is as healthy after an update as it was before."""
