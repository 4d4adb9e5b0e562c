"""What several subjects share: the views of objects, the diagnosis, the rollout, and the bases of rules."""
