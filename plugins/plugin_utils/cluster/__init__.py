"""Reaching and reading a cluster through its client."""
