"""DaemonSets that lack pods."""
