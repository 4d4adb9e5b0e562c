"""OpenShift Virtualization and its virtual machines."""
