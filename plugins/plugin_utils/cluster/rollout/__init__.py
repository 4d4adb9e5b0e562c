"""How far an update has got, and which nodes it drains next."""
