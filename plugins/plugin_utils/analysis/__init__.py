"""Pure knowledge that rules share."""
