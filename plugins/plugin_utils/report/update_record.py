"""The record of a driven update, in the words that the terminal, the page and Markdown share."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.objects import age
from ..base.text import count, duration, listing
from ..model.course import OWN_CHANGES
from ..model.update_log import Backup, MadeChange, Run, Stage, UpdateLog
from ..verdict.entries import ClusterEntry
from . import change_request, wording
from .blocks import Table

NEXT_UPDATE = "What would block the next update"
RUNS = {"running": "Not finished", "cut_short": "Cut short", "stopped": "Stopped", "finished": "Finished"}
STAGES = {"requested": "Requested, and not begun", "running": "Not finished", "interrupted": "Interrupted"}
NAMED_STALLS = 3


def tone(cluster: ClusterEntry) -> str:
    """The colour, by the name of the verdict that has it. The verdict itself is about the next update."""
    if not cluster.is_updated:
        return cluster.verdict
    new = cluster.since_baseline.new if cluster.since_baseline else []
    return "unknown" if any(finding.name in new for finding in cluster.blockers) else "ready"


def facts(cluster: ClusterEntry, is_brief: bool = False) -> Iterator[tuple[str, str]]:
    """In brief, it also sums up the tables that it is shown without."""
    if cluster.is_updated and not is_brief:
        yield "Cluster", change_request.identity(cluster)
    if not (log := cluster.update_record):
        if cluster.is_updated:
            yield "Result", f"The cluster runs {cluster.version}, and this run had no update to make."
        return
    yield "Result", _result(cluster, log)
    yield "Time", _time(log)
    yield from (("Duration", text) for text in _against_the_estimate(log.stages))
    yield "Run by", _who(log.runs)
    if log.backups or any(stage.kind == "hop" for stage in log.stages):
        yield "Backups", " ".join(map(backup_taken, log.backups)) or "None is on record."
    yield "Changes", _changes(log.changes)
    stalls = log.stalls[-NAMED_STALLS:] if is_brief else log.stalls
    yield from (("Stalls", f"At {_at(stall.time)}, held up by {stall.text}") for stall in stalls)
    if more := len(log.stalls) - len(stalls):
        yield "Stalls", f"The report has {more} more."
    if not log.stalls:
        yield "Stalls", "Nothing was found to hold the update up."
    if log.health:
        yield "Health", " ".join(map(str, log.health.tallies))
    elif log.finished or cluster.is_updated:
        yield "Health", "There is no comparison with the cluster's health before the update."
    if log.lacks_earlier_runs:
        yield "Gaps", "The update was begun by a run whose log is not there. The cluster's own records stand in for it."
    if log.is_abridged:
        yield "Gaps", "The log grew too large for the cluster, so some entries of earlier runs are left out."


def in_short(cluster: ClusterEntry) -> Iterator[str]:
    """For the summary of a run that has more pressing things to say."""
    if log := cluster.update_record:
        yield f"{_result(cluster, log)} {_time(log)} Run by {_who(log.runs)} The report has the whole record."


def tables(cluster: ClusterEntry) -> list[Table]:
    if not (log := cluster.update_record):
        return []
    found = {
        "Hops and pools": (["Step", "Started", "Finished", "Took", "Estimate"], [*map(_stage, log.stages)]),
        "Changes": (["Change", "Made", "Put back"], [*map(_change, log.changes)]),
        "Runs": (["User and machine", "Started", "Ended", "Outcome"], [*map(_run, log.runs)]),
    }
    return [Table(head, rows, title, (0, len(head) - 1)) for title, (head, rows) in found.items() if rows]


def outlook(cluster: ClusterEntry) -> str:
    if blockers := cluster.blockers:
        return f"{count(len(blockers), 'finding')} would be in the way of another update."
    if cluster.verdict == "unknown":
        return "No blocker was found, but not everything could be checked."
    return "Nothing was found. Run assess before the next update, because some faults depend on its release."


def _at(time: str | None) -> str:
    return f"{time[:10]} {time[11:16]} UTC" if time else ""


def _seconds(start: str, end: str | None) -> int:
    return max(0, int(age(start, end or start).total_seconds()))


def _result(cluster: ClusterEntry, log: UpdateLog) -> str:
    span = f"from {log.from_version} to {log.to_version}" if log.from_version != log.to_version else ""
    pools = listing(dict.fromkeys(s.name for s in log.stages if s.kind == "pool" and s.status == "finished"))
    if log.status == "complete" and span:
        return f"The cluster was updated {span}."
    if log.status == "complete":
        return f"The cluster runs {log.to_version}." + f" The pool {pools} was updated." * bool(pools)
    if log.status == "pools_paused":
        paused = listing(cluster.update_run.paused_pools if cluster.update_run else ())
        done = f"was updated {span}" if span else f"runs {log.to_version}"
        return f"The control plane {done}. The pool {paused} is paused, and its nodes have yet to follow."
    what = f"The update {span or f'of the nodes to {log.to_version}'}"
    if log.status == "called_off":
        return f"{what} was called off before the cluster moved."
    if cluster.update_run and cluster.update_run.status == "updated":
        return f"{what} has ended with an error, so its record stays open."
    done = listing(f"the {_name(stage)}" for stage in log.stages if stage.status == "finished")
    return f"{what} is not over." + f" Finished so far: {done}." * bool(done)


def _time(log: UpdateLog) -> str:
    if not log.finished:
        return f"It began at {_at(log.started)}."
    return f"From {_at(log.started)} to {_at(log.finished)}, which is {duration(_seconds(log.started, log.finished))}."


def _against_the_estimate(stages: list[Stage]) -> Iterator[str]:
    done = [stage for stage in stages if stage.status == "finished"]
    estimated = [stage for stage in done if stage.estimated_minutes]
    for these in filter(None, (estimated, [stage for stage in done if not stage.estimated_minutes])):
        took = duration(sum(_seconds(stage.started, stage.finished) for stage in these))
        minutes = sum(stage.estimated_minutes or 0 for stage in these)
        estimate = f"against an estimate of {duration(60 * minutes)}" if minutes else "with no estimate"
        hops = sum(stage.kind == "hop" for stage in these)
        what = " and ".join(count(n, kind) for kind, n in (("hop", hops), ("pool", len(these) - hops)) if n)
        yield f"{what} took {took}, {estimate}."


def _who(runs: list[Run]) -> str:
    cut = sum(run.status == "cut_short" for run in runs)
    people = listing(dict.fromkeys(map(_person, [run for run in runs if run.user] or runs)), 4)
    return f"{people}, in {count(len(runs), 'run')}" + f" ({cut} cut short)" * bool(cut) + "."


def _person(run: Run) -> str:
    return f"{run.user or 'an unknown user'} on {run.machine}"


def backup_taken(backup: Backup) -> str:
    how = "The backup command took" if backup.by == "command" else "The user confirmed"
    return f"{how} a backup of {backup.version} at {_at(backup.time)}."


def _changes(changes: list[MadeChange]) -> str:
    kinds = {
        "put back": sum(bool(change.undone) for change in changes),
        "still to be put back": sum(change.temporary and not change.undone for change in changes),
        "lasting": sum(not change.temporary for change in changes),
    }
    said = ", ".join(f"{number} {words}" for words, number in kinds.items() if number)
    return f"{count(len(changes), 'change')}: {said}." if changes else "Nothing else on the cluster was changed."


def _name(stage: Stage) -> str:
    return f"hop to {stage.name}" if stage.kind == "hop" else f"pool {stage.name}"


def _stage(stage: Stage) -> list[str]:
    took = STAGES.get(stage.status) or duration(_seconds(stage.started, stage.finished))
    estimate = duration(60 * stage.estimated_minutes) if stage.estimated_minutes else "None"
    return [f"The {_name(stage)}", _at(stage.started), _at(stage.finished), took, estimate]


def _change(change: MadeChange) -> list[str]:
    is_own = change.rule == OWN_CHANGES
    what = change.description if is_own else f"{wording.about(change.object, change.description)} ({change.rule})"
    if change.undone:
        end = f"{_at(change.undone)}: {change.undoing}" if change.undoing else f"By {_at(change.undone)}"
    else:
        end = "Not yet" if change.temporary else "It is lasting"
    return [what, _at(change.time), end]


def _run(run: Run) -> list[str]:
    ended = {"running": "", "cut_short": f"After {_at(run.finished)}"}.get(run.status, _at(run.finished))
    return [_person(run), _at(run.started), ended, f"{RUNS[run.status]}. {run.error}".strip()]
