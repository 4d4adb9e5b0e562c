"""Following a fault from where it shows down to the object that causes it."""
