"""The logic behind the thin action and filter plugins."""
