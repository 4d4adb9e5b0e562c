"""A NodeHealthCheck is not paused for the update."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster import ownership
from ..toolkit import SHARED_ROLE, Finding, Fixable, Json, Reads, Resource, Snapshot, edits, listing, progress
from ..views import Editable, editable_fields

REQUESTS = ("spec", "pauseRequests")
OURS = ownership.COLLECTION_NAME


def _not_paused_by_us(item: Json) -> Editable | None:
    """Another party's request can end at any moment, which is why each has an entry of its own."""
    check = Editable(**editable_fields(item, REQUESTS))
    return None if OURS in (check.value(REQUESTS) or ()) else check


CHECKS = Resource(
    "nodehealthchecks",
    ("/apis/remediation.medik8s.io/v1alpha1/nodehealthchecks",),
    optional=True,
    keep=_not_paused_by_us,
)


class NodeHealthCheck(Fixable):
    id = "node_health_check"
    source = "https://github.com/medik8s/node-healthcheck-operator/blob/main/docs/configuration.md"
    effect = "advice"
    impact = "A health check can mistake a node that reboots during the update for a failed node, and fence it."
    fix = "Adds an entry to the NodeHealthCheck's `spec.pauseRequests`, until `restore`."
    role = SHARED_ROLE
    since = (4, 9)
    resources = (CHECKS, *progress.READS)
    writes = ("get+patch:nodehealthchecks.remediation.medik8s.io",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield CHECKS
        if snapshot.items(CHECKS):
            yield from progress.READS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for check in snapshot.items(CHECKS):
            others = [str(request) for request in check.value(REQUESTS) or ()]
            finding = _finding(check, others)
            values: dict[edits.Path, str] = {(*REQUESTS, f"{edits.ENTRY}{OURS}"): OURS}
            pause = edits.set_fields("fix", "Pause the NodeHealthCheck", snapshot, CHECKS, check.editable, values)
            field = ".".join(REQUESTS)
            pause = replace(pause, before={field: others}, after={field: [*others, OURS]})
            yield self.offer(snapshot, finding, [progress.until_upgraded(snapshot, pause)])


def _finding(check: Editable, others: list[str]) -> Finding:
    if others:
        summary = "This NodeHealthCheck is paused only for others, who may resume it during the update."
        return Finding(object=check.key, summary=summary, evidence=[f"Its spec.pauseRequests are {listing(others)}."])
    evidence = [
        "Its spec.pauseRequests is empty. Its operator holds back while the control plane updates, but older versions "
        "do not while a worker pool updates after that."
    ]
    summary = "This NodeHealthCheck is active. Pause it before an update."
    return Finding(object=check.key, summary=summary, evidence=evidence)


RULE = NodeHealthCheck()
