"""How the API server's calls to a webhook have gone. That is all there is to judge one outside the cluster by."""

import re
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from ...base.objects import Json, age, namespace_of
from ...base.selectors import selects
from ...cluster import monitoring_stack
from ...cluster.kinds.events import time_of
from ...cluster.kinds.namespaces import NAMESPACES
from ...cluster.kinds.pods import PODS, is_for_platform_pods
from ...cluster.kinds.webhooks import Hook
from ...model.reads import Metrics, Read, Reads, warning_events
from ...model.snapshot import Snapshot

T = TypeVar("T")
MINUTES = 10
# A controller that fails to create a pod tries again after 17 minutes at most.
RECENT = timedelta(minutes=30)
FAILED_CALL = re.compile(r'failed calling (?:admission )?webhook "([\w.-]{1,253})"')
# The monitoring gives a tenant's metrics the tenant's namespace. The API server's have that of its Service.
OWN = 'namespace=~"default|"'
EXPRESSIONS = {
    "all": f"apiserver_admission_webhook_admission_duration_seconds_count{{{OWN}}}",
    "failed": f'apiserver_admission_webhook_rejection_count{{{OWN},error_type="calling_webhook_error"}}',
}
QUERY = " or ".join(
    f'label_replace(sum by (name) (increase({series}[{MINUTES}m])), "calls", "{name}", "", "")'
    for name, series in EXPRESSIONS.items()
)


class FailedCreate(NamedTuple):
    hook: str
    namespace: str
    time: str


class Record(NamedTuple):
    failure: str = ""
    """Why the webhook counts as dead."""
    is_hearsay: bool = False
    """That rests on events that a tenant could have written."""
    has_answered: bool = False


def _failed_create(item: Json) -> FailedCreate | None:
    found = FAILED_CALL.search(str(item.get("message"))) if item.get("reason") == "FailedCreate" else None
    return FailedCreate(found[1], namespace_of(item), time_of(item)) if found else None


def _calls(reply: Json) -> dict[str, dict[str, float]]:
    """By webhook, and then by the keys of EXPRESSIONS."""
    calls: dict[str, dict[str, float]] = {}
    for sample in monitoring_stack.data_of(reply)["result"]:
        calls.setdefault(sample["metric"]["name"], {})[sample["metric"]["calls"]] = float(sample["value"][1])
    return calls


FAILED_CREATES = warning_events(_failed_create)


def _metrics(snapshot: Snapshot) -> Metrics[dict[str, dict[str, float]]]:
    return monitoring_stack.query(snapshot, "the API server's calls to webhooks", QUERY, _calls)


def _if_read(snapshot: Snapshot, read: Read[T]) -> list[T]:
    return [] if snapshot.failure(read) else snapshot.items(read)


def reads(snapshot: Snapshot, hooks: list[Hook]) -> Reads:
    """The rule does without what it cannot read here, and says that the webhook was not judged."""

    def lacking(*wanted: Read[Any]) -> Reads:
        return (read for read in wanted if not snapshot.has(read))

    yield from lacking(FAILED_CREATES, NAMESPACES, *monitoring_stack.RESOURCES)
    yield from lacking(_metrics(snapshot))
    if namespaces := {event.namespace for hook in hooks for event in _recent_events(snapshot, hook)}:
        yield from lacking(PODS.only_in(namespaces))


def _recent_events(snapshot: Snapshot, hook: Hook) -> list[FailedCreate]:
    """The last of each namespace in which the webhook is called at all."""
    events = (event for event in _if_read(snapshot, FAILED_CREATES) if event.hook == hook.name)
    recent = sorted((e for e in events if abs(age(e.time, snapshot.time)) < RECENT), key=lambda event: event.time)
    labels = {namespace.name: namespace.labels for namespace in _if_read(snapshot, NAMESPACES)} if recent else {}
    last = {event.namespace: event for event in recent}
    return [event for name, event in last.items() if selects(hook.namespace_selector, labels.get(name, {}))]


def _was_admitted_since(snapshot: Snapshot, hook: Hook, event: FailedCreate) -> bool:
    sees_all = hook.sees_every_new_pod and not (hook.object_selector or hook.conditions)
    return sees_all and any(pod.created > event.time for pod in _if_read(snapshot, PODS.only_in([event.namespace])))


def record_of(snapshot: Snapshot, hook: Hook) -> Record:
    metrics = _if_read(snapshot, _metrics(snapshot))
    calls = metrics[0].get(hook.name, {}) if metrics else {}
    failed = calls.get("failed", 0)
    answered = max(0, calls.get("all", 0) - failed)
    if failed > answered:
        share = f"{failed / (failed + answered):.0%}"
        return Record(f"{share} of the API server's calls to it failed in the last {MINUTES} minutes")
    events = [event for event in _recent_events(snapshot, hook) if not _was_admitted_since(snapshot, hook, event)]
    if not events or (answered and not failed):
        return Record(has_answered=bool(answered))
    event = max(events, key=lambda event: (is_for_platform_pods(event.namespace), event.time))
    said = f"the event FailedCreate in {event.namespace} says that a call to it failed at {event.time}"
    return Record(said, is_hearsay=not (failed or is_for_platform_pods(event.namespace)))
