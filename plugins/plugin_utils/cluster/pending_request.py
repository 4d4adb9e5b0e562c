"""The cluster retries a refused request. Any fault can be its cause, if only by way of a pod or an operator.

So while a request waits, a fix is offered only to a user who has named that very release, and with a caution.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from ..base.versions import Version
from ..model.course import OPTION as COURSE
from ..model.course import ROUTE
from ..model.findings import Command, Finding, Note
from ..model.plans import Allowance
from ..model.reads import Reads
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from .kinds.cluster_version import VERSION, cluster_version

R = TypeVar("R", bound=type[Rule])
TARGET = "remediation_target_version"
"""As an option: a list with the target as the user gave it. With none, the snapshot's target is the request's."""


def weighed(snapshot: Snapshot, finding: Finding) -> Finding:
    waiting = "" if snapshot.failure(VERSION) else cluster_version(snapshot).waiting_request
    if not waiting or not (finding.changes or finding.proposed):
        return finding
    if not _is_wanted(snapshot, waiting):
        return _withheld(finding, waiting)
    caution = (
        f"An update to {waiting} has been requested, and starts by itself once nothing blocks it. "
        "This fix may start it, so take an etcd backup first."
    )
    return replace(
        finding,
        changes=[replace(change, sets_off=waiting) for change in finding.changes],
        proposed=[replace(change, sets_off=waiting) for change in finding.proposed],
        approvals=[replace(one, caution=f"{one.caution} {caution}".strip()) for one in finding.approvals],
        cautions=[*finding.cautions, *[caution] * bool(finding.changes)],
    )


def _is_wanted(snapshot: Snapshot, waiting: str) -> bool:
    """A driven update makes its own request, after its backup."""
    options = snapshot.options
    if options.get(COURSE):
        return False
    if allowed := Allowance.of(options):
        return allowed.sets_off == waiting
    named = options.get(TARGET) or (options.get(ROUTE) or [])[:1]
    return (release := Version.find(waiting)) is not None and release in map(Version.find, named)


def _withheld(finding: Finding, waiting: str) -> Finding:
    by_name = f" If you do want that update, take an etcd backup, and assess again with {TARGET}={waiting}."
    remedy = (
        f"{finding.remedy} The fix is not offered, because someone has requested the update to {waiting}, which "
        f"starts by itself once nothing blocks it.{by_name * bool(Version.find(waiting))}"
    )
    withdraw = Command("To withdraw the request, run", ["oc", "adm", "upgrade", "--clear"])
    finding = replace(finding, changes=[], proposed=[], approvals=[], cautions=[])
    return replace(finding, remedy=remedy.strip(), commands=[*finding.commands, withdraw], left_to_user=True)


def cautioned(cls: R) -> R:
    """For a rule that words its own offers."""
    own_reads, own_decide = cls.reads, cls.decide

    def reads(rule: Rule, snapshot: Snapshot) -> Reads:
        yield from [VERSION] if snapshot.upgrade.version.release >= (4, 0) else []
        yield from own_reads(rule, snapshot)

    def decide(rule: Rule, snapshot: Snapshot) -> Iterator[Finding | Note]:
        for found in own_decide(rule, snapshot):
            yield weighed(snapshot, found) if isinstance(found, Finding) else found

    cls.resources = (*cls.resources, VERSION)
    cls.reads, cls.decide = reads, decide  # type: ignore[method-assign, assignment]
    return cls
