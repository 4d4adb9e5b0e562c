"""Running the storage migration."""
