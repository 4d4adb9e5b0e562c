"""What a run would do, for `--check`, the plan and the change request. The planner says it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...base.errors import RemediationError
from ...base.versions import Hop
from ...checks.route import channels, route
from ...cluster.gitops import handing_over
from ...journal.events import Previewed
from ...model.snapshot import Snapshot
from ...read import reader
from ...update import from_git, outlook
from ...update.preview import Foreseen, preview
from ...update.state import Aim, Verdict
from ...update.steps import Step, named
from ..changes import diff_of_change, show_change
from . import own_steps
from .drive import Drive, verdict_of


def check(drive: Drive) -> None:
    """Only the next step can be judged in full. Of later ones, the rules tell which fixes they can see coming."""
    task, present = drive.task, drive.seen.cluster.version
    later = look_ahead(drive)
    verdicts: dict[Aim, Verdict] = {}
    steps: list[Foreseen] = []

    def judge(aim: Aim) -> Verdict:
        if aim not in verdicts:
            verdicts[aim] = drive.assess(aim) if is_next(aim) else _later(drive, aim, later)
            # Each later hop is taken to last as long as the first.
            first = next(iter(verdicts.values()))
            if aim.target != aim.version and not aim.is_in_progress:
                verdicts[aim] = replace(verdicts[aim], minutes=first.minutes)
        return verdicts[aim]

    def is_next(aim: Aim) -> bool:
        is_ahead = aim.pool or aim.target != aim.version
        return aim.version == present and not aim.is_in_progress and bool(is_ahead) and not verdicts

    for step, foreseen in preview(drive.state, judge):
        if step.action == "stop":
            if not any(earlier.action == "request" for earlier in steps):
                drive.hand_over(step, next(iter(verdicts.values()), None))
                raise RemediationError(step.why, step.command)
            task.warn(f"A real run would stop part of the way. {step.why}")
        if foreseen:
            steps.append(foreseen)
            drive.note(foreseen.text)
            task.result["changed"] |= step.action != "finish"
            _show_changes(drive, step)
    if "on_stall" in drive.progress.asked.hooks:
        drive.note("If the update stalls, run the hook on_stall.")
    task.journal.add(Previewed(steps))


def _later(drive: Drive, aim: Aim, hops: Mapping[str, Verdict]) -> Verdict:
    if not aim.pool:
        return outlook.verdict_for(aim, hops)
    present = drive.seen.cluster.version
    snapshot, decisions = drive.decide(Aim(present, present, pool=aim.pool))
    verdict = verdict_of(drive.task, aim, snapshot, decisions)
    drive.findings += [finding for answer in decisions for finding in answer.findings]
    return replace(verdict, faults=tuple(fault for fault in verdict.faults if fault.fix))


def _show_changes(drive: Drive, step: Step) -> None:
    changes = list(own_steps.changes_of(drive.seen, step).items())
    if step.action == "workaround":
        findings = (f for f in drive.findings if f.rule == step.subject and f.object in step.objects)
        changes += [(finding.object, change) for finding in findings for change in finding.changes]
    for subject, change in changes:
        show_change(drive.task, change.description, diff_of_change(subject, change))


def look_ahead(drive: Drive) -> dict[str, Verdict]:
    """By its target, what can be told of each later hop. A blocker is better known now than in the night.

    Its cure may lie between the hops, so it stops nothing yet.
    """
    state, task = drive.state, drive.task
    if len(state.ahead) < 2 or state.cluster.is_updating:
        return {}
    snapshot, decisions = drive.decide(aim := Aim(state.cluster.version, state.end))
    first = snapshot.upgrade.hop(snapshot.upgrade.start), Hop.between(aim.version, state.ahead[0])
    findings = [finding for answer in decisions for finding in answer.findings]
    far = {(f.rule, f.object) for f in findings if f.hop not in (None, *first) and not f.later_fixes}
    faults = verdict_of(task, aim, snapshot, decisions).faults
    if left := [f for f in faults if f.blocks and (f.rule, f.object) in far and not (f.fix or f.judges_offers)]:
        task.warn(f"The run will stop before a later hop, unless this is put right by then: {named(left)}")
    way = route.planned(snapshot)
    hops = outlook.by_hop(snapshot, task.session.rules, findings, way) if way else {}
    _warn_of_later_channels(drive, snapshot, list(hops.values())[1:])
    return hops


def _warn_of_later_channels(drive: Drive, snapshot: Snapshot, hops: list[Verdict]) -> None:
    """Git cannot have such a channel beforehand, because it lacks the cluster's present release."""
    for hop in [hop for hop in hops if hop.channel][:1]:
        change = channels.change_to(snapshot, hop.channel)
        reader.fill_appliers(snapshot, drive.task.api, handing_over.tools_for([change]))
        if owner := from_git.owner_of(snapshot, change):
            drive.task.warn(
                f"The run will stop at {hop.aim.version} until Git has the channel {hop.channel}. "
                f"{handing_over.claim(owner)}"
            )
