"""The monitoring configuration sets an external label whose name is reserved from 4.20."""

from ..analysis.configuration.monitoring import SOURCE, MonitoringRule


class MonitoringReservedLabel(MonitoringRule):
    id = "monitoring_reserved_label"
    source = SOURCE.format("4.19")
    impact = "The monitoring operator of 4.19 refuses the update, and that of 4.20 rejects the configuration."
    topic = "label"
    first_gate = (4, 19)
    summary = "The monitoring configuration sets an external label that {} rejects."
    advice = "Change the dashboards and alert routes that use the label too."


RULE = MonitoringReservedLabel()
