"""What a run has found: the journal folded into findings and a verdict, before any of it is laid out."""
