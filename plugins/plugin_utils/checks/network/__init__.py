"""Network plugins, ingress and certificates."""
