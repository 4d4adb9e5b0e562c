"""Offering a fix. It is weighed against its object's owner, the provider, the approvals and a waiting request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..base.paths import Collection
from ..base.versions import Version
from ..model import approvals, edits
from ..model.course import COURSE, ROUTE
from ..model.details import OnObject, Patch, Remove, Rewrite
from ..model.findings import Change, Command, Finding
from ..model.plans import Allowance
from ..model.reads import Resource
from ..model.snapshot import Snapshot
from . import managed, ownership
from .kinds.cluster_version import VERSION, cluster_version

TARGET = "remediation_target_version"
"""As an option: a list with the target as the user gave it. With none, the snapshot's target is the request's."""
READS: tuple[Resource[Any], ...] = (VERSION, *managed.READS)
"""A fix is still offered where these cannot be read."""


def offer(
    snapshot: Snapshot, rule: str, finding: Finding, changes: Sequence[Change], caution: str, by_name: bool
) -> Finding:
    every_change = [*changes, *finding.changes, *finding.proposed]
    if remedy := managed.left_to_provider(snapshot, every_change) or _left_to_owner(finding, changes):
        return _withheld(finding, remedy)
    if changes:
        cautions = " ".join(filter(None, (caution, managed.caution(snapshot, every_change))))
        finding = approvals.offer(snapshot, rule, finding, list(changes), cautions, by_name)
    return _against_a_waiting_request(snapshot, finding)


def _withheld(finding: Finding, remedy: str) -> Finding:
    return replace(
        finding, changes=[], proposed=[], approvals=[], cautions=[], remedy=remedy.strip(), left_to_user=True
    )


def _left_to_owner(finding: Finding, changes: Sequence[Change]) -> str:
    """What to do in place of changes that would not last, or could not be undone. Empty if there are none."""
    if not (first := next((change for change in changes if change.rewriter or change.obstacle), None)):
        return ""
    if isinstance(first.details, Remove):
        key = "/".join(filter(None, (Collection.at(first.details.collections[0]).namespace, first.details.name)))
        why = f"{first.rewriter} would create it again. Remove it at its source" if first.rewriter else first.obstacle
        return f"{finding.remedy} The collection does not delete {key}, because {why}."
    same_object = (change for change in changes if _object_of(change) == _object_of(first))
    return ownership.at_the_source(first.rewriter, dict(pair for change in same_object for pair in _values(change)))


def _object_of(change: Change) -> tuple[str, str] | None:
    return (change.details.collections[0], change.details.name) if isinstance(change.details, OnObject) else None


def _values(change: Change) -> Iterator[tuple[edits.Path, Any]]:
    if isinstance(change.details, Rewrite):
        yield change.details.path, edits.ABSENT
    for edit in change.details.fields if isinstance(change.details, Patch) else ():
        if edit.path[-1].startswith(edits.ENTRY):  # A source can only give the whole list.
            yield edit.path[:-1], change.after[".".join(edit.path[:-1])]
        else:
            yield edit.path, edit.after.get("value", edits.ABSENT)


def _against_a_waiting_request(snapshot: Snapshot, finding: Finding) -> Finding:
    """The cluster retries a refused request. Any fault can be its cause, if only by way of a pod or an operator.

    So while a request waits, a fix is offered only to a user who has named that very release, and with a caution.
    """
    waiting = "" if snapshot.failure(VERSION) else cluster_version(snapshot).waiting_request
    if not waiting or not (finding.changes or finding.proposed):
        return finding
    if not _is_wanted(snapshot, waiting):
        return _not_while_it_waits(finding, waiting)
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


def _not_while_it_waits(finding: Finding, waiting: str) -> Finding:
    by_name = f" If you do want that update, take an etcd backup, and assess again with {TARGET}={waiting}."
    remedy = (
        f"{finding.remedy} The fix is not offered, because someone has requested the update to {waiting}, which "
        f"starts by itself once nothing blocks it.{by_name * bool(Version.find(waiting))}"
    )
    withdraw = Command("To withdraw the request, run", ["oc", "adm", "upgrade", "--clear"])
    return replace(_withheld(finding, remedy), commands=[*finding.commands, withdraw])
