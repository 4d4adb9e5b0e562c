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


def time_of(item: Json) -> str:
    """When it last happened. Some of these times have microseconds."""
    times = (dig(item, "series", "lastObservedTime"), item.get("lastTimestamp"), item.get("eventTime"))
    return f"{str(next(filter(None, times), item['metadata'].get('creationTimestamp')))[:19]}Z"


def _event(item: Json) -> Event | None:
    if item.get("type") == "Normal":
        return None
    kind, name, uid = (str(dig(item, "involvedObject", key, default="")) for key in ("kind", "name", "uid"))
    return Event(kind, name, uid, str(item.get("reason")), as_one_line(str(item.get("message"))), time_of(item))


EVENTS = warning_events(_event)
