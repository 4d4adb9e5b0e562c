"""The storage migration: running it and understanding its failures."""
