"""Pools, MachineSets, container runtimes and what is on a node."""
