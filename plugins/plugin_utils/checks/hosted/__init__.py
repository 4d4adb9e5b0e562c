"""The hosted clusters of a management cluster, and what a provider forbids."""
