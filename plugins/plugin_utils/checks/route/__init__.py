"""The way through the update graph: offers, known risks, channels and mirrors."""
