"""What etcd itself says of its members and alarms, in the output of etcdctl that a must-gather saves."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from ...model.reads import Endpoint
from ..toolkit import Command, Finding, Json, Metrics, Note, Reads, Snapshot, as_one_line, count, unread
from ..views import INFRASTRUCTURE

T = TypeVar("T")
RUNBOOKS = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-etcd-operator"
ALARM_NAMES = {"1": "NOSPACE", "2": "CORRUPT"}
CURES = {
    "NOSPACE": (
        "The database has reached its quota, so etcd refuses writes.",
        "Defragment each etcd member, then run etcdctl alarm disarm, because the alarm outlasts its cause: "
        f"{RUNBOOKS}/etcdDatabaseQuotaLowSpace.md",
    ),
    "CORRUPT": (
        "A member's data differs from the others', so etcd refuses requests.",
        "Open a support case. The member has to be replaced, or the cluster restored from a backup.",
    ),
}
HIGHLY_AVAILABLE = 3


class Member(NamedTuple):
    id: str
    name: str
    """Empty until it has started."""
    urls: list[str]
    is_learner: bool


class Alarm(NamedTuple):
    name: str
    member: str


def _members(reply: Json) -> list[Member]:
    return [
        Member(
            str(member["ID"]),
            as_one_line(str(member.get("name") or "")),
            [as_one_line(str(url)) for key in ("clientURLs", "peerURLs") for url in member.get(key) or ()],
            bool(member.get("isLearner")),
        )
        for member in reply["members"]
    ]


def _alarms(reply: Json) -> list[Alarm]:
    raised = ((str(alarm.get("alarm") or "NONE"), alarm.get("memberID")) for alarm in reply.get("alarms") or ())
    return [Alarm(as_one_line(ALARM_NAMES.get(name, name)), str(member)) for name, member in raised if name != "NONE"]


def _failures(reply: list[Json]) -> dict[str, str]:
    """By address. Older releases list a second one for each member, under unixs://, at which nothing ever answers."""
    return {
        as_one_line(endpoint["endpoint"]): as_one_line(str(endpoint.get("error") or "it is unhealthy"))
        for endpoint in reply
        if not endpoint["health"] and not endpoint["endpoint"].startswith("unix")
    }


def _saved(label: str, name: str, keep: Callable[[Any], T]) -> Metrics[T]:
    """With no endpoint, so a live cluster is not asked."""
    return Metrics(label, Endpoint(), "", keep, (f"etcd_info/{name}.json",))


MEMBERS = _saved("etcd's members", "member_list", _members)
ALARMS = _saved("etcd's alarms", "alarm_list", _alarms)
HEALTH = _saved("the health of etcd's members", "endpoint_health", _failures)


def reads(snapshot: Snapshot) -> Reads:
    """A live cluster does without them, so a gather that lacks them has no gap."""
    return (read for read in (MEMBERS, ALARMS, HEALTH) if not (snapshot.has(read) and snapshot.is_ungathered(read)))


def _answer(snapshot: Snapshot, read: Metrics[T]) -> T | None:
    return None if snapshot.failure(read) else snapshot.one(read)


def members(snapshot: Snapshot, causes: tuple[str, ...]) -> Iterator[Finding]:
    listed = _answer(snapshot, MEMBERS) or []
    names = {url: member.name for member in listed for url in member.urls}
    # An alarm makes every member fail its health check, and is a finding of its own.
    failures = {url: why for url, why in (_answer(snapshot, HEALTH) or {}).items() if "Active Alarm" not in why}
    evidence = [f"The member {names.get(url) or url} fails its health check: {why}" for url, why in failures.items()]
    for member in (member for member in listed if not member.name or member.is_learner):
        state = "is still a learner, which has no vote" if member.name else "was added, and has not started"
        evidence.append(f"The member {member.name or ''.join(member.urls[:1])} {state}.")
    summary = "A member of etcd is unhealthy or has not started, so no other member can be restarted."
    infrastructure = snapshot.one(INFRASTRUCTURE)
    if infrastructure and infrastructure.topology == "HighlyAvailable" and 0 < len(listed) < HIGHLY_AVAILABLE:
        summary = f"etcd has only {count(len(listed), 'member')}, so none can be restarted."
        evidence.append(f"etcdctl member list shows only {', '.join(m.name or 'an unnamed one' for m in listed)}.")
    if not evidence:
        return
    is_updating = bool(snapshot.upgrade.in_progress)
    remedy = f"Repair or replace the etcd member: {RUNBOOKS}/etcdMembersDown.md"
    yield Finding(
        object="members",
        summary=summary,
        evidence=evidence,
        remedy="You need not act yet, because an update restarts each etcd member in turn." if is_updating else remedy,
        effect="advice" if is_updating else None,
        symptom_of=(*(f"node_not_ready:{names[url]}" for url in failures if names.get(url)), *causes),
    )


def alarms(snapshot: Snapshot) -> Iterator[Finding | Note]:
    names = {member.id: member.name for member in _answer(snapshot, MEMBERS) or ()}
    by_name: dict[str, list[str]] = {}
    for alarm in _answer(snapshot, ALARMS) or ():
        by_name.setdefault(alarm.name, []).append(names.get(alarm.member) or alarm.member)
    for name, raisers in by_name.items():
        meaning, remedy = CURES.get(name, ("", "Open a support case."))
        pod = f"etcd-{next(iter(filter(None, names.values())), '')}"
        check = ("-n", "openshift-etcd", "-c", "etcdctl", pod, "--", "etcdctl", "alarm", "list")
        yield Finding(
            object=f"alarm/{name}",
            summary=f"etcd has raised the alarm {name}. {meaning}".strip(),
            evidence=[f"etcdctl alarm list shows {name} for the member {raiser}." for raiser in raisers],
            remedy=remedy,
            commands=[Command("To see whether the alarm is still raised", ["oc", "exec", *check])] if names else [],
        )
    for read in (MEMBERS, ALARMS, HEALTH):
        if (failure := snapshot.failure(read)) and not snapshot.is_ungathered(read):
            yield unread("cluster", f"Could not read {read.label}: {failure}")
    if snapshot.is_ungathered(ALARMS) and names:
        yield Note("etcd's alarms were not checked, because etcdctl gave the must-gather no answer.")
