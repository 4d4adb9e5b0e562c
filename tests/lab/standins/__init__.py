"""What OpenShift adds to Kubernetes, reduced to what the faults need."""
