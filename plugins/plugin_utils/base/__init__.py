"""Versions, selectors, conditions, API paths, text and errors. It imports nothing else of the collection."""
