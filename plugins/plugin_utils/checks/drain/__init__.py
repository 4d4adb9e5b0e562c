"""What holds a drain or loses service by it, and the rehearsal that plays the drains through."""
