"""Permissions: what a subject needs, holds and is really allowed."""
