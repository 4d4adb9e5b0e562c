"""Running the 3.x installer between the fixes and the restore."""
