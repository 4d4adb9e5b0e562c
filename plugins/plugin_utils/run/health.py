"""Noting what is healthy before an update, and comparing with that afterwards."""

from __future__ import annotations

from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial

from ..access.waits import keep_trying, wait_until_clear
from ..base.codec import encode
from ..base.errors import RemediationError, UnreadError
from ..base.objects import Json, age
from ..base.text import listing, timestamp
from ..checks.health import since_note, vitals
from ..checks.health.regressions import declines
from ..checks.health.vitals import ALERT
from ..cluster.kinds.cluster_version import VERSION
from ..journal.events import Decided, Noted, Observed, Undone
from ..model import health_note
from ..model.course import final_target
from ..model.decisions import Decision, WeighedFinding, decision
from ..model.details import AccessReview, ReplaceNote
from ..model.findings import Change
from ..model.health_note import DROPPED, PARTS, RULE_ID, BeforeAndAfter, Stored
from ..model.snapshot import Snapshot
from ..read import reader
from ..write.writer import Writer
from .connection import read_settings
from .task import Task

FRESH = timedelta(hours=1)
"""An older note is taken again, as long as the cluster has not moved."""
ONE_UPDATE = timedelta(days=3)
"""After a longer rest, the next step gets a note of its own. So no note expires in the course of a step."""
SETTLING_SECONDS, POLL_SECONDS = 600, 15


def note(task: Task) -> None:
    """Takes the note, unless one for this update is there. Raises RemediationError, and is safe to repeat."""
    if config_maps := _new_note(task, even_while_moving=True):
        with task.writing() as writer:
            _store(writer, config_maps)


def note_before(task: Task, writer: Writer, change: Change) -> None:
    """For `remediate`, ahead of its first write. The fix is made even if the note cannot be taken."""
    is_remediating = task.playbook.writes and task.playbook.follows_plan
    if is_remediating and not change.node and not isinstance(change.details, AccessReview):
        task.workspace.once(f"health note of {task.host}", lambda: _try_to_note(task, writer))


def _try_to_note(task: Task, writer: Writer) -> str:
    try:
        if config_maps := _new_note(task, even_while_moving=False):
            _store(writer, config_maps)
    except RemediationError as error:
        task.warn(
            f"The cluster's health could not be noted: {str(error).rstrip('.')}. "
            "So restore cannot tell you what the update has made worse."
        )
    return "tried"


def forget(task: Task) -> None:
    """Deletes the note, if there is one."""
    if not task.check_mode and _read(task).items(PARTS):
        with task.writing() as writer:
            _store(writer, [])


def before_and_after(task: Task) -> BeforeAndAfter | None:
    """None where there is no note that can be used. Raises UnreadError if that cannot be told."""
    snapshot = _read(task)
    stored = health_note.newest(snapshot.items(PARTS))
    return _tallied(task, snapshot, stored) if stored and not stored.problem else None


def compare(task: Task) -> None:
    """For `restore`: fails for what has got worse, and otherwise drops the note once the update is over."""
    if not _is_wanted(task):
        return
    if not (
        found := keep_trying(partial(_since_the_note, task), _is_an_outage, task.session.access.timeout, task.progress)
    ):
        return
    snapshot, stored, interval = found
    if interval.is_moving:
        task.warn("The update is still running. Run restore again after it, to compare the cluster's health.")
        return
    snapshot, decided = _settled(task, _patience(task, snapshot, interval))
    task.journal.add(Decided([decided]))
    has_expired = since_note.has_expired(snapshot, interval)
    if not stored.problem and not has_expired:
        task.journal.add(Noted(" ".join(map(str, _tallied(task, snapshot, stored).tallies))))
    if worse := _in_the_way(decided):
        raise RemediationError(f"The cluster is not known to be as healthy as before the update. {_named(worse)}")
    if (has_expired or not interval.has_pools_left) and not task.check_mode:
        task.journal.add(Observed(DROPPED, {"parts": encode(snapshot.items(PARTS))}))
        forget(task)
        task.result["changed"] = True


def _since_the_note(task: Task) -> tuple[Snapshot, Stored, since_note.Interval] | None:
    if not (stored := health_note.newest((snapshot := _read(task)).items(PARTS))):
        return None
    interval = since_note.since(reader.fill(snapshot, task.api, since_note.READS), stored.note)
    return (snapshot, stored, interval) if interval else None


def _is_an_outage(error: RemediationError) -> bool:
    missing = error.missing if isinstance(error, UnreadError) else None
    return bool(missing and missing.cause in ("unanswered", "logged_out"))


def _is_wanted(task: Task) -> bool:
    return RULE_ID in task.session.selected and task.session.upgrade.version.release >= (4, 1)


def _read(task: Task, rules: Collection[str] = ()) -> Snapshot:
    snapshot = Snapshot(task.session.upgrade, [*rules], task.session.options, time=timestamp(task.api.now()))
    return reader.fill(snapshot, task.api, (PARTS, VERSION))


def _with_vitals(task: Task, snapshot: Snapshot) -> list[str]:
    """Returns the kinds that it has asked for. Who skips `alert_firing` has no way to the monitoring."""
    kinds = [kind for kind in vitals.KINDS if kind != ALERT or "alert_firing" not in task.session.skip]
    reader.fill(snapshot, task.api, vitals.RESOURCES)
    reader.fill(snapshot, task.api, vitals.reads(snapshot, kinds))
    return kinds


def _new_note(task: Task, even_while_moving: bool) -> list[Json]:
    """Empty where none is to be written."""
    if task.check_mode or not _is_wanted(task):
        return []
    snapshot = reader.fill(_read(task), task.api, since_note.READS)
    if not even_while_moving and since_note.is_moving(snapshot):
        return []
    stored = health_note.newest(snapshot.items(PARTS))
    if stored and _still_serves(snapshot, stored, lambda: _with_vitals(task, snapshot)):
        return []
    now, errors = vitals.health_of(snapshot, _with_vitals(task, snapshot))
    for error in errors:
        if _is_an_outage(error):
            raise error
        task.progress(f"{str(error).rstrip('.')}. The health note is taken without them.")
    return health_note.to_config_maps(snapshot.time, str(final_target(snapshot)), since_note.position_of(snapshot), now)


def _still_serves(snapshot: Snapshot, stored: Stored, read_vitals: Callable[[], list[str]]) -> bool:
    """A new note would make whatever the update has broken count as broken before."""
    if not (interval := since_note.since(snapshot, stored.note)):
        return not stored.problem and age(stored.note.time, snapshot.time) < FRESH
    if age(interval.ended, snapshot.time) > ONE_UPDATE:
        return interval.is_moving and not since_note.has_expired(snapshot, interval)
    if stored.problem or interval.is_moving or interval.has_pools_left or _is_for_this_update(snapshot, stored):
        return True
    noted, (now, _) = stored.health(), vitals.health_of(snapshot, read_vitals())
    found = (d for kind in noted.keys() & now for d in declines(kind, noted[kind], vitals.vitals(snapshot, kind)))
    return any(not decline.excuse for decline in found)


def _is_for_this_update(snapshot: Snapshot, stored: Stored) -> bool:
    return stored.note.target == str(final_target(snapshot))


def _store(writer: Writer, config_maps: list[Json]) -> None:
    description = "Note what is healthy" if config_maps else "Delete the health note"
    writer.apply(RULE_ID, "cluster", Change("note", description, ReplaceNote(health_note.LABEL, config_maps)))


def _tallied(task: Task, snapshot: Snapshot, stored: Stored) -> BeforeAndAfter:
    now, _ = vitals.health_of(snapshot, _with_vitals(task, snapshot))
    return BeforeAndAfter(stored.note.time, snapshot.time, list(vitals.tallies(stored.health(), now)))


def _patience(task: Task, snapshot: Snapshot, interval: since_note.Interval) -> int:
    """What is still down long after the last change will not settle."""
    if task.check_mode or (settings := read_settings(task)).restore_now:
        return 0
    rest = timedelta(0) if task.journal.current(Undone) else age(interval.settled, snapshot.time)
    return int(max(0, min(settings.restore_timeout, SETTLING_SECONDS - rest.total_seconds())))


def _settled(task: Task, seconds: int) -> tuple[Snapshot, Decision]:
    seen: list[tuple[Snapshot, Decision]] = []

    def obstacle() -> str:
        snapshot = _read(task, [RULE_ID])
        seen[:] = [(snapshot, decided := decision(task.session.rules[RULE_ID], snapshot))]
        return _named(_in_the_way(decided))

    wait_until_clear(obstacle, seconds, task.progress, POLL_SECONDS)
    return seen[0]


def _in_the_way(decided: Decision) -> list[WeighedFinding]:
    return [found for found in decided.findings if found.blocking]


def _named(findings: list[WeighedFinding]) -> str:
    others = f" See also {listing(found.object for found in findings[3:])}." * (len(findings) > 3)
    return " ".join(found.summary for found in findings[:3]) + others
