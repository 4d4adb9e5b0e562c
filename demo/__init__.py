"""The demo. It runs on the lab in tests/lab, and is not part of the installed collection."""
