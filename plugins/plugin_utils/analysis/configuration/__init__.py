"""What an administrator has configured: monitoring, operators, certificates and references."""
