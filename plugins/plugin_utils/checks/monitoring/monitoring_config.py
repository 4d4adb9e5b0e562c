"""The monitoring configuration has an unknown, duplicate or miscased key, or asks for Alertmanager's API v1."""

from ..toolkit import SHARED_ROLE, Fixable
from .config_maps import SOURCE, WRITES, MonitoringRule


class MonitoringConfig(MonitoringRule, Fixable):
    id = "monitoring_config"
    source = SOURCE.format("4.18")
    impact = (
        "The monitoring operator refuses the update to a release that rejects the configuration, or fails during "
        "that update."
    )
    role = SHARED_ROLE
    fix = (
        "Removes unknown and repeated keys, corrects the case of other keys, and sets Alertmanager's API to v2. "
        "Comments and layout stay."
    )
    rescues = True
    writes = WRITES
    topic = "config"
    first_gate = (4, 17)
    summary = "The monitoring configuration has settings that {} rejects."


RULE = MonitoringConfig()
