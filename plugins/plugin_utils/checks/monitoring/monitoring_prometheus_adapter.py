"""The monitoring configuration still has k8sPrometheusAdapter, which the metrics server replaced in 4.16."""

from ..toolkit import SHARED_ROLE, Fixable
from .config_maps import SOURCE, WRITES, MonitoringRule


class MonitoringPrometheusAdapter(MonitoringRule, Fixable):
    id = "monitoring_prometheus_adapter"
    source = SOURCE.format("4.22")
    since = (4, 16)
    first_gate = (4, 22)
    is_fatal_later = False
    impact = "From 4.22 the monitoring operator refuses the next minor release while k8sPrometheusAdapter is set."
    role = SHARED_ROLE
    fix = "Removes k8sPrometheusAdapter and everything under it."
    writes = WRITES[:1]
    topic = "adapter"
    summary = "The monitoring configuration sets k8sPrometheusAdapter, which blocks a minor update from 4.22."
    advice = "If you still need the adapter's nodeSelector, tolerations or resources, set them under metricsServer."


RULE = MonitoringPrometheusAdapter()
