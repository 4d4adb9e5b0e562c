"""Operators that OLM has installed, and how they are updated."""
