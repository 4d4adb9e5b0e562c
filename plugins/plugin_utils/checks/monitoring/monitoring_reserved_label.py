"""The monitoring configuration sets an external label whose name is reserved from 4.20."""

from .config_maps import SOURCE, MonitoringRule


class MonitoringReservedLabel(MonitoringRule):
    id = "monitoring_reserved_label"
    source = SOURCE.format("4.19")
    impact = "The monitoring operator refuses the update on 4.19, and rejects the configuration on 4.20."
    topic = "label"
    first_gate = (4, 19)
    summary = "The monitoring configuration sets an external label that {} rejects."
    advice = "Also change the dashboards and alert routes that use the label."


RULE = MonitoringReservedLabel()
