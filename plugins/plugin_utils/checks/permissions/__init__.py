"""Roles that lack what a workload needs, and the denials that show it."""
