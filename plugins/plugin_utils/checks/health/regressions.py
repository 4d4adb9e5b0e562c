"""What has got worse since the health note, and whether the update is to blame."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...model.health_note import Mark
from .vitals import ALERT, MACHINE, Vital

QUIET = Mark(1, 1)
"""An alert that is not firing."""


@dataclass(frozen=True)
class Decline:
    kind: str
    key: str
    before: Mark
    now: Vital | None
    """None if it has been deleted."""
    excuse: str = ""
    """Why it is only advice, as a sentence."""


def declines(kind: str, noted: Mapping[str, Mark], vitals: list[Vital], is_whole: bool = True) -> Iterator[Decline]:
    """Without `is_whole`, as in a gather, an object's absence says nothing."""
    if kind == ALERT:
        yield from _new_alerts(noted, vitals)
        return
    by_key = {vital.key: vital for vital in vitals}
    for key, before in noted.items():
        if now := by_key.get(key):
            # More pods than before is no decline, even where an autoscaler or a new node asks for yet more.
            if now.mark.ready < before.ready and (not now.mark.is_healthy or _is_switched_off(before, now)):
                yield Decline(kind, key, before, now, _excuse(kind, before, now))
        elif is_whole and before.is_healthy and "/" in key and not key.startswith(("openshift-", "kube-")):
            yield Decline(kind, key, before, None, "Someone has deleted it.")


def _is_switched_off(before: Mark, now: Vital) -> bool:
    return before.is_healthy and not (now.mark.wanted or now.is_autoscaled or now.is_the_platforms)


def _excuse(kind: str, before: Mark, now: Vital) -> str:
    mark = now.mark
    if not before.is_healthy:
        return "It was already short of pods before the update."
    if now.is_the_platforms:
        return ""
    if not mark.wanted:
        by_kind = {MACHINE: "It has been stopped or paused.", "DaemonSet": "It no longer selects any node."}
        return by_kind.get(kind, "Its owner has scaled it to zero.")
    if mark.uid != before.uid:
        return "Its owner has deleted it and created it again."
    if mark.generation != before.generation and mark.revision != before.revision:
        return "Its owner has changed it meanwhile."
    if mark.wanted != before.wanted and kind != "DaemonSet" and not now.is_autoscaled:
        return "Its owner has scaled it meanwhile."
    return ""


def _new_alerts(noted: Mapping[str, Mark], firing: list[Vital]) -> Iterator[Decline]:
    for alert in firing:
        if not (before := noted.get(alert.key)) or (alert.state == "critical" and before.revision != "critical"):
            excuse = "" if is_serious(ALERT, alert) else "Only a critical alert of the platform stops an update."
            yield Decline(ALERT, alert.key, before or QUIET, alert, excuse)


def is_serious(kind: str, vital: Vital) -> bool:
    """Whether it would block if it had been healthy before."""
    return vital.is_the_platforms and vital.state == "critical" if kind == ALERT else not vital.mark.is_healthy
