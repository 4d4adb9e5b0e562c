"""A cluster that updates itself: stand-ins for two operators, around the real scheduler and evictions."""
