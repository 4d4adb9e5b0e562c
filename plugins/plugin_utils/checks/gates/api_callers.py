"""Who still calls the APIs that a release removes, by the API server's own counts of the last 24 hours."""

import re
from collections import Counter
from typing import NamedTuple

from ...base.objects import Json, dig, is_payload, name_of
from ...base.releases import TABLE, facts
from ...base.text import first_line
from ...base.versions import Release, kubernetes_minor
from ...model.reads import Resource
from ...model.snapshot import Snapshot

# They call every API that there is, and stop when it goes.
SYSTEM_CALLERS = (
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
    "system:kube-controller-manager",
    "system:cluster-policy-controller",
)
PLATFORM_USERS = re.compile(r"system:(apiserver|kube-(apiserver|scheduler)|openshift-[a-z-]+|node:.+)")
# The installer's temporary control plane calls as system:admin, and stays in the counts for a cluster's first day.
BOOTSTRAP_AGENTS = re.compile(
    r"(kube-(controller-manager|scheduler)|cluster-(bootstrap|policy-controller|(version|etcd)-operator)"
    r"|cloud-credential-operator|openshift-install)/"
)


class Usage(NamedTuple):
    api: str
    removed_in: int
    """The minor version of Kubernetes."""
    calls_by_caller: dict[str, int]
    unnamed_calls: int
    platform_calls: dict[str, int]
    """By the parts of OpenShift itself, which the update replaces."""


def _is_platform(username: str, agent: str) -> bool:
    if username == "system:admin":
        return bool(BOOTSTRAP_AGENTS.match(agent))
    if not (account := re.fullmatch(r"system:serviceaccount:([^:]+):.+", username)):
        return bool(PLATFORM_USERS.fullmatch(username))
    # Other vendors install into kube-system too.
    return is_payload(account[1]) or (account[1] == "kube-system" and agent.startswith("kube-controller-manager/"))


def _removed_in(item: Json) -> int | None:
    if dropped := [its.kubernetes for its in TABLE.values() if name_of(item) in its.drops_early]:
        return dropped[0]
    removed = re.fullmatch(r"1\.(\d{1,3})", str(dig(item, "status", "removedInRelease")))
    return int(removed[1]) if removed else None


def _usage(item: Json) -> Usage | None:
    if not (removed_in := _removed_in(item)):
        return None
    # The current hour is among the 24 too.
    hours = dig(item, "status", "last24h", default=[])
    current = dig(item, "status", "currentHour", default={})
    hours = hours if current in hours else [*hours, current]
    calls: Counter[str] = Counter()
    platform_calls: Counter[str] = Counter()
    named = 0
    for user in (user for hour in hours for node in hour.get("byNode") or () for user in node.get("byUser") or ()):
        named += user.get("requestCount", 0)
        username, agent = str(user.get("username")), str(user.get("userAgent"))
        if username not in SYSTEM_CALLERS:
            counter = platform_calls if _is_platform(username, agent) else calls
            counter[first_line(f"{username} ({agent})", 200)] += user.get("requestCount", 0)
    by_node = sum(node.get("requestCount", 0) for hour in hours for node in hour.get("byNode") or ())
    total = max(by_node, dig(item, "status", "requestCount", default=0))
    usage = Usage(name_of(item), removed_in, dict(calls.most_common()), max(0, total - named), dict(platform_calls))
    return usage if calls or platform_calls or usage.unnamed_calls else None


COUNTS = Resource(
    "apirequestcounts",
    ("/apis/apiserver.openshift.io/v1/apirequestcounts",),
    signs=("removedInRelease", *sorted(api for its in TABLE.values() for api in its.drops_early)),
    optional=True,
    keep=_usage,
)


def loses_apis(release: Release) -> bool:
    """Whether it is the last to have some API. Where nothing was counted, only that makes a blind spot."""
    return any(gate.topic == "apis" for gate in facts(release).admin_gates)


def last_release(snapshot: Snapshot, usage: Usage) -> Release | None:
    """None where its end is not in sight. An overdue one goes with the next update, as far as anyone can tell."""
    upgrade = snapshot.upgrade
    return next((last for last in upgrade.outlook if kubernetes_minor(upgrade.after(last)) >= usage.removed_in), None)


def objection_to_ack(snapshot: Snapshot) -> str:
    """Why nobody can say that the next release's removals break nothing. Empty if they can."""
    if failure := snapshot.failure(COUNTS) or ("" if snapshot.is_served(COUNTS) else "the cluster has none"):
        return f"the counts of API requests are unknown ({failure})"
    used = (usage for usage in snapshot.items(COUNTS) if usage.calls_by_caller or usage.unnamed_calls)
    due = [usage for usage in used if last_release(snapshot, usage) == snapshot.upgrade.start]
    return (
        f"{', '.join(usage.api for usage in due)} may still be in use, as the findings on removed APIs show"
        if due
        else ""
    )
