"""What has happened in this run."""
