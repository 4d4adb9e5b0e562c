"""Where a DaemonSet should have pods, and why it has none there."""
