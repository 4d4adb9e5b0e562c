"""Talks to the world, and knows no rule."""
