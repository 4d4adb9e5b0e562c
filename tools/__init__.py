"""Generators of the files that follow from the rules. `make generate` runs them."""
