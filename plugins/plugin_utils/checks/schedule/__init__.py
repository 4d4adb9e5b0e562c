"""How long an update will take, and in which order its nodes reboot. It has no rules."""
