"""Offering a fix. It is weighed against its object's owner, the provider, the approvals and a waiting request."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from ..base.names import without_templates
from ..base.objects import key_of
from ..base.versions import Version
from ..model import approvals, edits
from ..model.course import COURSE, ROUTE
from ..model.details import Create, OnObject, Remove
from ..model.findings import Change, Command, Finding
from ..model.plans import Allowance
from ..model.reads import Resource
from ..model.snapshot import Snapshot
from . import managed
from .gitops import handing_over, patches
from .kinds.cluster_version import VERSION, cluster_version

TARGET = "remediation_target_version"
"""As an option: a list with the target as the user gave it. With none, the snapshot's target is the request's."""
READS: tuple[Resource[Any], ...] = (VERSION, *managed.READS)
"""A fix is still offered where these cannot be read."""


def offer(
    snapshot: Snapshot,
    rule: str,
    finding: Finding,
    changes: Sequence[Change],
    caution: str,
    by_name: bool,
    in_turn: bool = False,
) -> Finding:
    """With `in_turn` each change is of use without the next, so those before the first with an owner are offered."""
    if in_turn:
        finding, changes = _up_to_an_owner(snapshot, finding, changes)
    every_change = [*changes, *finding.changes, *finding.proposed]
    if remedy := managed.left_to_provider(snapshot, every_change):
        return _withheld(finding, remedy)
    if changes:
        if (finding := left_to_owner(snapshot, finding, changes, caution)).rewriter:
            return finding
        cautions = " ".join(filter(None, (caution, managed.caution(snapshot, every_change))))
        finding = approvals.offer(snapshot, rule, finding, list(changes), cautions, by_name)
    return _against_a_waiting_request(snapshot, finding) if every_change else finding


def _withheld(finding: Finding, remedy: str) -> Finding:
    bare = replace(finding, changes=[], proposed=[], approvals=[], cautions=[], handover=None)
    return replace(bare, remedy=remedy.strip(), left_to_user=True)


def rewriter_of(snapshot: Snapshot, change: Change) -> str:
    """Who would undo the change by themselves. Empty if nobody would."""
    owner = handing_over.owner_of(snapshot, change)
    if owner and not owner.is_run_by_hand:
        return owner.name
    if not (target := handing_over.target_of(change)):
        return ""
    return marks.operator if (marks := target.marks) else str(target.item.get(edits.REWRITER, ""))


def left_to_owner(snapshot: Snapshot, finding: Finding, changes: Sequence[Change], caution: str = "") -> Finding:
    """If the changes would not last, the finding gets their `rewriter`, and says what to do in their place."""
    finding = _asking(finding, changes)
    if not (first := next((one for one in changes if one.obstacle or rewriter_of(snapshot, one)), None)):
        return _with_reminders(snapshot, finding, changes)
    own = [change for change in changes if _object_of(change) == _object_of(first)]
    owners = (handing_over.owner_of(snapshot, change) for change in own)
    owner = next((owner for owner in owners if owner and not owner.is_run_by_hand), None)
    finding = replace(finding, rewriter=rewriter_of(snapshot, first) or first.obstacle, left_to_user=True)
    if not owner:
        kept = finding.cautions if finding.changes else []
        return replace(finding, remedy=_left_to_operator(snapshot, finding, own).strip(), cautions=kept)
    handed = [change for change in changes if change in own or isinstance(change.details, Create)]
    cautions = [*finding.cautions, *filter(None, [caution])]
    finding = replace(finding, handover=handing_over.handover(owner, handed, cautions), cautions=cautions)
    return _against_a_waiting_request(snapshot, replace(finding, is_partial_fix=len(handed) < len(changes)))


def _asking(finding: Finding, changes: Sequence[Change]) -> Finding:
    return replace(finding, appliers=tuple(sorted({*finding.appliers, *handing_over.tools_for(changes)})))


def _up_to_an_owner(snapshot: Snapshot, finding: Finding, changes: Sequence[Change]) -> tuple[Finding, list[Change]]:
    finding = _asking(finding, changes)
    free = list(takewhile(lambda change: not rewriter_of(snapshot, change), changes))
    if not (free and (rest := changes[len(free) :])):
        return finding, free or list(changes[:1])
    remedy = (
        f"The next step is left to you, because {rewriter_of(snapshot, rest[0])} would undo it: "
        f"{rest[0].description}. It must not come before the fix, so assess again afterwards to see how to make it."
    )
    return replace(finding, remedy=remedy, is_partial_fix=True), free


def _with_reminders(snapshot: Snapshot, finding: Finding, changes: Sequence[Change]) -> Finding:
    """Helm and its like write only when someone runs them."""
    for change in changes:
        if owner := handing_over.owner_of(snapshot, change):
            said = handing_over.reminder(owner, change)
            if change.temporary:
                finding = replace(finding, evidence=list(dict.fromkeys([*finding.evidence, said])))
            else:
                finding = replace(finding, cautions=list(dict.fromkeys([*finding.cautions, said])))
    return finding


def _left_to_operator(snapshot: Snapshot, finding: Finding, changes: Sequence[Change]) -> str:
    """For changes of one object that an operator would undo, or that `restore` could not."""
    first, who = changes[0], rewriter_of(snapshot, changes[0])
    if isinstance(first.details, Remove):
        why = f"{who} would create it again. Remove it at its source" if who else first.obstacle
        return f"{finding.remedy} The collection does not delete {key_of(first.item or {})}, because {why}."
    who = re.sub("^(the|its) ", lambda word: word[0].capitalize(), who)
    refusal = f"{who} would overwrite a direct change, so the collection does not change this object."
    if patches.is_within_text(first):
        return f"{finding.remedy} {refusal} Make this change at its source: {first.description}."
    values = {edit.path: edit.after.get("value") for change in changes for edit in patches.of_whole_lists(change)}
    patch = without_templates(json.dumps(patches.merge_patch(values), separators=(",", ":")))
    return f"{refusal} {'For the time of the update, patch' if first.temporary else 'Patch'} its source with: {patch}"


def _object_of(change: Change) -> tuple[str, str] | None:
    return (change.details.collections[0], change.details.name) if isinstance(change.details, OnObject) else None


def _against_a_waiting_request(snapshot: Snapshot, finding: Finding) -> Finding:
    """The cluster retries a refused request. Any fault can be its cause, if only by way of a pod or an operator.

    So while a request waits, a fix is offered only to a user who has named that very release, and with a caution.
    """
    waiting = "" if snapshot.failure(VERSION) else cluster_version(snapshot).waiting_request
    if not waiting or not finding.has_fix:
        return finding
    if not _is_wanted(snapshot, waiting):
        return _not_while_it_waits(finding, waiting)
    caution = (
        f"An update to {waiting} has been requested, and starts by itself once nothing blocks it. "
        "This fix may start it, so take an etcd backup first."
    )
    handover = finding.handover
    return replace(
        finding,
        changes=[replace(change, sets_off=waiting) for change in finding.changes],
        proposed=[replace(change, sets_off=waiting) for change in finding.proposed],
        approvals=[replace(one, caution=f"{one.caution} {caution}".strip()) for one in finding.approvals],
        cautions=[*finding.cautions, *[caution] * bool(finding.changes or handover)],
        handover=handover and replace(handover, cautions=[*handover.cautions, caution]),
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
