"""A site's own policies: webhooks, SCCs, quotas and the rules for images."""
