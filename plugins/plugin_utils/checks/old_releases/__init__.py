"""The storage migration of OpenShift 3, and the samples operator of the first releases of OpenShift 4."""
