"""A must-gather, which stands in for a connection."""
