"""Rules that are written in YAML, as docs/own-rules.md describes: the built-in table, and a user's own."""
