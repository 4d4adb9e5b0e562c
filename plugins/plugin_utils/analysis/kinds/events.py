"""Warning events."""

from typing import NamedTuple

from ...base.excerpts import as_one_line
from ...base.objects import Json, dig
from ...model.reads import warning_events


class Event(NamedTuple):
    kind: str
    name: str
    uid: str
    reason: str
    message: str
    """It can still quote the environment of the pod that it is about."""
    time: str


def _event(item: Json) -> Event | None:
    if item.get("type") == "Normal":
        return None
    times = (dig(item, "series", "lastObservedTime"), item.get("lastTimestamp"), item.get("eventTime"))
    time = str(next(filter(None, times), item["metadata"].get("creationTimestamp")))
    kind, name, uid = (str(dig(item, "involvedObject", key, default="")) for key in ("kind", "name", "uid"))
    # Some of these times have microseconds.
    return Event(kind, name, uid, str(item.get("reason")), as_one_line(str(item.get("message"))), f"{time[:19]}Z")


EVENTS = warning_events(_event)
