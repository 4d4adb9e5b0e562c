"""Objects that are applied from Git: which of their fields Git sets, and how a fix gets there."""
