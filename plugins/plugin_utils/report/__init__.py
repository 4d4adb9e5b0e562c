"""What a run tells the administrator."""
