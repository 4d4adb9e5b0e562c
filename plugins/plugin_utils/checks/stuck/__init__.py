"""Why an operator, a pool, a node or an update is stuck."""
