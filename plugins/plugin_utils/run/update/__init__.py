"""Driving an update of OpenShift 4. All its state is on the cluster, so any run can take over from another."""
