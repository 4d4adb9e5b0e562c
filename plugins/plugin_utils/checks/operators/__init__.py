"""Operators that OLM installs, and what they add to the console."""
