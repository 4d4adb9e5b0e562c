"""Understanding the storage migration's failures."""
