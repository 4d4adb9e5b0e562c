"""Alerts, the health of etcd, and the configuration of the monitoring stack."""
