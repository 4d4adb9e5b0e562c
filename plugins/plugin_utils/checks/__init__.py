"""What the collection knows of OpenShift, in one folder for each subject."""
