"""Reading RBAC denials out of log text, in time that grows with its length and no faster."""
