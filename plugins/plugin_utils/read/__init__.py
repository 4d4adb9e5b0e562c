"""Fills a snapshot with what the rules ask for."""
