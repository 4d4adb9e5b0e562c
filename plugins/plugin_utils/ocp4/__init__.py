"""What the OpenShift 4 rules share."""
