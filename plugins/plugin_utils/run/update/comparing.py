"""What broke during the update. The findings from before it wait on the cluster, for whichever run sees its end."""

from __future__ import annotations

from ...base.errors import RemediationError
from ...journal.events import Compared, FindingName, Undone
from ...model.course import OWN_CHANGES, pools_held
from ...model.details import Receipt
from ...model.findings import Change
from ...model.records import RECORDS, Record
from ...model.variables import boolean
from ...report.entries import FindingEntry
from .drive import Assessment, Drive
from .readiness import may_pass, named

SUBJECT = "findings"
MOST_FINDINGS = 5000
"""A ConfigMap holds a megabyte."""


def _stored(drive: Drive) -> list[Record]:
    return [r for r in drive.records() if r.rule == OWN_CHANGES and isinstance(r.details, Receipt)]


def remember(drive: Drive, before: Assessment) -> None:
    """Unless an earlier run on the way to the same release has."""
    stored = _stored(drive)
    if any(record.object == f"{SUBJECT}/{drive.end}" for record in stored):
        return
    # A fault that is under a temporary fix was there before too.
    names = [f"{record.rule}:{record.object}" for record in before.snapshot.items(RECORDS) if record.upgrade]
    names += [f"{found.rule}:{found.object}" for found in sorted(before.findings, key=lambda found: not found.blocking)]
    receipt = Receipt({"findings": list(dict.fromkeys(names))[:MOST_FINDINGS]})
    change = Change("record", f"The findings before the update to {drive.end}", receipt)
    drive.write(f"{SUBJECT}/{drive.end}", change, is_shown=False)
    for record in stored:
        drive.forget(record)


def forget(drive: Drive) -> None:
    for record in _stored(drive):
        drive.forget(record)


def conclude(drive: Drive) -> None:
    """The last assessment. It fails the run for a blocker that is new, so that a fleet goes no further."""
    after = drive.assess()
    record = next((r for r in _stored(drive) if r.object == f"{SUBJECT}/{drive.end}"), None)
    if not record or not isinstance(record.details, Receipt):
        return
    before = dict.fromkeys(map(str, record.details.facts.get("findings", ())))
    restored = {event.object for event in drive.task.journal.events() if isinstance(event, Undone)}

    def new() -> list[FindingEntry]:
        ours = restored | pools_held(after.snapshot)
        return [e for e in after.entries if f"{e.rule}:{e.object}" not in before and not _is_ours(e, ours)]

    def broken() -> list[FindingEntry]:
        return [entry for entry in new() if entry.blocking or entry.is_in_doubt]

    def unsettled() -> str:
        nonlocal after
        after = drive.assess()
        return named(broken()) if broken() and all(map(may_pass, broken())) else ""

    if broken() and all(map(may_pass, broken())):
        drive.wait(unsettled)
    present = {f"{found.rule}:{found.object}" for found in after.findings}
    gone = [FindingName(*name.split(":", 1)) for name in before if name not in present and ":" in name]
    names = [FindingName(entry.rule, entry.object) for entry in new()]
    drive.task.journal.add(Compared(names, [name for name in gone if name.rule != OWN_CHANGES], record.since))
    forget(drive)
    is_gate = drive.task.variables.get("remediation_fail_on_blockers", boolean, True)
    if is_gate and broken():
        raise RemediationError(
            f"The update to {drive.end} is complete, but this is new since it began: {named(broken())}"
        )


def _is_ours(entry: FindingEntry, objects: set[str]) -> bool:
    """A pool that the playbook holds, or a fault that has come back with its original."""
    return entry.object in objects and (entry.rule == "pool_paused" or bool(entry.changes or entry.approvals))
