"""From an idle cluster to an accepted request, for one hop."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ...analysis.kinds.cluster_version import CHANNEL, VERSION, cluster_version
from ...analysis.kinds.pools import PAUSED, POOLS, Pool
from ...analysis.update import next_hop, progress
from ...base.errors import RemediationError
from ...base.versions import Upgrade, Version
from ...inputs.update_settings import BACKUP_COMMAND, BACKUP_TAKEN, TIMEOUT
from ...journal.events import Opened
from ...model import edits
from ...model.findings import Change
from ...model.snapshot import Snapshot
from ...read import reader
from ...report import location
from ...write import installer as process
from . import comparing, fixing, following, requesting
from .admission import PLANNED_CHANNELS
from .drive import Assessment, Drive
from .readiness import Gate

OFFER_SECONDS = 330
"""The cluster asks the update service every two to five minutes."""


def start(drive: Drive, present: Version, stop: Version) -> None:
    drive.aim(Upgrade(present, stop))
    drive.note(f"Preparing the update from {present} to {stop}.")
    gate = gate_of(drive, stop)
    gate.refuse_if_hopeless(before := drive.assess())
    channel = change_channel(drive, stop)
    record = drive.write(*channel) if channel else None
    try:
        is_late = bool(record) or drive.has_followed or str(present) in drive.route
        if is_late and _await_offer(drive, stop):
            before = drive.assess()
        _prepare_and_request(drive, gate, before)
    except RemediationError:
        if record and not ((version := drive.version()).requested or version.is_updating):
            fixing.undo(drive, lambda stored: stored.name == record.name)
        raise


def _prepare_and_request(drive: Drive, gate: Gate, before: Assessment) -> None:
    present, stop = (upgrade := drive.task.session.upgrade).version, upgrade.target
    next_hop.image_of(offers(drive))
    gate.open(before)
    # A fix can set off a rollout of its own.
    following.pools(drive, present)
    drive.aim(upgrade)
    pause_pools(drive)
    _back_up(drive, present, stop)
    comparing.remember(drive, before)
    # The cluster's own preconditions go by a copy that can be two minutes old.
    gate.open(drive.assess())
    requesting.request(drive, present, stop, next_hop.image_of(offers(drive)))


def gate_of(drive: Drive, stop: Version) -> Gate:
    pools = drive.look(POOLS).items(POOLS)
    upcoming = [pool.name for pool in pools if pool.is_required or not (pool.is_paused or _is_to_pause(drive, pool))]
    return Gate(drive, f"the update to {stop}", upcoming, lambda _: True)


def _is_to_pause(drive: Drive, pool: Pool) -> bool:
    return drive.settings.control_plane_only and not pool.is_required and not pool.is_paused


def offers(drive: Drive) -> Snapshot:
    """With all that is known of the hop, whichever rules are selected."""
    snapshot = drive.look(VERSION)
    snapshot.rules = [next_hop.OFFER_RULE]
    return reader.fill(snapshot, drive.task.api)


def change_channel(drive: Drive, stop: Version) -> tuple[str, Change] | None:
    snapshot = offers(drive)
    if not (channel := next_hop.channel_for(snapshot, snapshot.options.get(PLANNED_CHANNELS, {}).get(str(stop), ""))):
        return None
    version = cluster_version(snapshot)
    description = f"Change the channel from {version.channel} to {channel}"
    return "channel", edits.set_fields("channel", description, snapshot, VERSION, version.editable, {CHANNEL: channel})


def _await_offer(drive: Drive, stop: Version) -> bool:
    def missing() -> str:
        version = drive.version()
        is_due = next_hop.gets_offers(version) and str(stop) not in version.offers
        return f"The cluster has yet to be offered {stop} in the channel {version.channel}." if is_due else ""

    return not drive.wait(missing, OFFER_SECONDS)


def pause_pools(drive: Drive) -> None:
    snapshot = drive.look(*progress.READS)
    for pool in filter(partial(_is_to_pause, drive), snapshot.items(POOLS)):
        change = edits.set_fields(
            "pause", f"Pause the pool {pool.name}", snapshot, POOLS, pool.editable, {PAUSED: True}
        )
        drive.write(pool.name, progress.until_upgraded(snapshot, change))


def _back_up(drive: Drive, present: Version, stop: Version) -> None:
    task, access = drive.task, drive.task.session.access
    if not drive.settings.backup_command:
        drive.note(f"No backup is taken, because {BACKUP_TAKEN} says that you have one.")
        return
    log = process.new_log(location.directory(task.variables), "backup")
    settings = {
        "KUBECONFIG": access.kubeconfig,
        "REMEDIATION_CONTEXT": access.context,
        "REMEDIATION_CLUSTER": task.journal.current(Opened)[0].name,
        "REMEDIATION_FROM": str(present),
        "REMEDIATION_TO": str(stop),
    }
    drive.note(f"Running the backup command. Its output goes to {log}")
    command, limit = drive.settings.backup_command, drive.settings.timeout
    if code := process.run(command, Path.cwd(), log, task.progress, "backup command", settings, limit):
        how = f"failed with exit status {code}" if code > 0 else f"was killed, or took longer than {TIMEOUT}"
        raise RemediationError(f"{BACKUP_COMMAND} {how}, so the update was not requested. Its output is in {log}")
    drive.note("The backup has succeeded.")
