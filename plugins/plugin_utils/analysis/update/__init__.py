"""An update of OpenShift 4: its progress, its risks and the APIs that it removes."""
