"""The alerts that began to fire while an update ran."""

from dataclasses import dataclass

from ...base.objects import Json, is_platform, text_map
from ...base.text import first_line
from ...model.reads import Metrics
from ...model.snapshot import Snapshot
from .. import monitoring_stack

SEVERITIES = ("critical", "warning")
MOST = 50


@dataclass(frozen=True)
class NewAlert:
    name: str
    severity: str
    """`critical` or `warning`."""
    namespace: str
    """Empty for an alert that names none."""
    since: str


def _firing(reply: Json) -> list[NewAlert]:
    labelled = ((alert, text_map(alert["labels"])) for alert in monitoring_stack.alerts_in(reply))
    return [
        NewAlert(first_line(name, 100), labels["severity"], first_line(labels.get("namespace", ""), 63), _since(alert))
        for alert, labels in labelled
        if alert["state"] != "pending" and labels.get("severity") in SEVERITIES and (name := labels.get("alertname"))
    ]


def _since(alert: Json) -> str:
    return f"{active[:19]}Z" if (active := str(alert.get("activeAt") or "")) else ""


def read(snapshot: Snapshot) -> Metrics[list[NewAlert]]:
    """The rule on alerts asks for this with its own request. A run without that rule leaves the monitoring alone."""
    return monitoring_stack.alerts(snapshot, _firing)


def since(snapshot: Snapshot, started: str) -> list[NewAlert]:
    """Each once for a namespace. The platform's come first, so that no tenant can crowd them out."""
    if not started or not all(map(snapshot.has, monitoring_stack.RESOURCES)) or snapshot.failure(read(snapshot)):
        return []
    first: dict[tuple[str, str], NewAlert] = {}
    for alert in sorted(snapshot.one(read(snapshot)) or (), key=_weight):
        if alert.since > started:
            first.setdefault((alert.name, alert.namespace), alert)
    return list(first.values())[:MOST]


def _weight(alert: NewAlert) -> tuple[bool, int, str]:
    return not is_platform(alert.namespace or "default"), SEVERITIES.index(alert.severity), alert.since
