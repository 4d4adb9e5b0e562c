"""Reaching a cluster through its client."""
