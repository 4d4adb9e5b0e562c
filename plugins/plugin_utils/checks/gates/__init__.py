"""What makes the cluster refuse an update: admin gates, removed APIs, credentials and overrides."""
