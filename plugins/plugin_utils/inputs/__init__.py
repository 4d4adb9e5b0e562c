"""What the user typed or saved, parsed into the model."""
