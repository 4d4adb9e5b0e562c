"""Whether this update is ours to start, and exactly where it goes. Nothing is written before that is settled."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ...base.errors import InputError, PlanError
from ...base.text import did_you_mean, listing, timestamp
from ...base.versions import Upgrade, Version, kubernetes_minor, release_name
from ...cluster import managed
from ...cluster.kinds.cluster_version import VERSION, cluster_version
from ...cluster.kinds.nodes import last_release_for
from ...cluster.kinds.pools import POOLS
from ...inputs import table
from ...inputs.parsers import EVERY_HOP
from ...inputs.settings import UpdateSettings
from ...journal.events import Recognised
from ...journal.session import Session
from ...model.course import (
    BACKUP_COMMAND,
    BACKUP_TAKEN,
    CONTROL_PLANE_ONLY,
    RESUME_POOLS,
    ROUTE,
    WINDOW_END,
    stops_ahead,
)
from ...model.plans import PLAN, Plan, PlanPart
from ...model.snapshot import Snapshot
from ...read import reader
from ...update.state import Asked
from ..plan import options_within
from ..task import Task
from .glance import Glance

PLANNED_CHANNELS = "_planned_channels"
"""An option: by release, the channel that the plan has for the hop to it."""


def session_for_update(task: Task, name: str, session: Session, target: Version | None, plan: Plan | None) -> Session:
    """The session, with the route and the plan among its options. `target` is the one that the user gave."""
    settings, upgrade, options = UpdateSettings.read(task.variables), session.upgrade, session.options
    if task.variables.get(table.INSTALLER_COMMAND.name, bool, False):
        raise InputError(
            f"{session.server} runs OpenShift {upgrade.version}, which has no installer to run. Remove "
            f"{table.INSTALLER_COMMAND}."
        )
    snapshot = reader.fill(Snapshot(upgrade, []), task.api, (VERSION, POOLS, *managed.READS))
    if settings.window_end and settings.window_end <= (moment := task.api.now()):
        raise InputError(
            f"{WINDOW_END} is {timestamp(settings.window_end)}, which has passed: the cluster's clock says "
            f"{timestamp(moment)}. Set it to the end of this window."
        )
    _require_ours(task, snapshot)
    _require_pools(snapshot, settings.resume_pools)
    part = plan.part_for(name, session.cluster_id, upgrade, target, is_driven=True) if plan else None
    route = route_from(options.get(ROUTE) or [], target, part, settings)
    if plan and part:
        is_begun = bool(upgrade.in_progress) or Version.find(part.version) != upgrade.version
        options = options_within(task, options, plan, part, is_begun)
        options[PLANNED_CHANNELS] = {hop.to: hop.channel for hop in part.route}
    if route and Version.parse(route[-1]).precedes(upgrade.version) and len(task.groups.get("clusters", ())) < 2:
        # A fleet shares its target, so one of its clusters may be past it.
        raise InputError(
            f"The target {route[-1]} is older than the cluster's {upgrade.version}, and an update cannot be rolled "
            "back. Correct the target, or check that this is the cluster that you mean."
        )
    require_a_way(upgrade, route, settings)
    if stops_ahead(route, upgrade.in_progress or upgrade.version) and not cluster_version(snapshot).has_accepted:
        settings.require_backup()
    end = next(reversed(stops_ahead(route, upgrade.version)), upgrade.version)
    return replace(session, upgrade=replace(upgrade, target=end), options={**options, ROUTE: route})


def asked(task: Task, seen: Glance) -> Asked:
    """For the planner."""
    if task.waits_for_other_hosts and not (task.check_mode or task.playbook.concludes):
        raise InputError(
            "This play has several clusters take each task together, so one cluster's wait would keep the others from "
            "being watched. Give the play serial: 1, or strategy: free with as many forks as it has clusters at once."
        )
    settings, route, cluster = UpdateSettings.read(task.variables), task.session.options[ROUTE], seen.cluster
    if settings.backup_taken is True:
        # Half way, the same command is no word on the release that the cluster has reached, unless a run asked for it.
        was_asked_for = any(kept.kind == "backup_due" and kept.subject == cluster.version for kept in seen.kept)
        backed_up = [cluster.version] if cluster.version not in route or was_asked_for else []
    else:
        backed_up = [cluster.version, *route] if settings.backup_taken == [EVERY_HOP] else settings.backup_taken or []
    starts = [cluster.version, *map(str, stops_ahead(route, Version.parse(cluster.version)))][:-1]
    uncovered = [start for start in starts[1:] if start not in backed_up]
    if uncovered and not settings.backup_command and not task.check_mode:
        task.warn(
            f"{BACKUP_TAKEN} does not cover {uncovered[0]}, because a backup restores only its own release. "
            f"The run will stop there, so that you can take another. With {BACKUP_COMMAND} it would go on."
        )
    return Asked(
        tuple(route),
        settings.control_plane_only,
        tuple(settings.resume_pools),
        bool(settings.backup_command),
        tuple(backed_up),
        settings.timeout,
        task.variables.value(table.FAIL_ON_BLOCKERS),
        tuple(settings.hooks),
        settings.soak,
    )


def _require_ours(task: Task, snapshot: Snapshot) -> None:
    # A write must not go ahead on a guess, so either read that has failed stops the run.
    for resource in managed.READS:
        snapshot.items(resource)
    if how := (service := managed.service_of(snapshot)).how_to_start:
        task.journal.add(Recognised(service))
        what = f"is on {service.provider}" if service.is_dedicated else "has a hosted control plane"
        raise InputError(
            f"This cluster {what}, so its update cannot be started from here. {how} assess and remediate still work "
            "here."
        )
    if not cluster_version(snapshot).history:
        raise InputError("The cluster has no ClusterVersion with a history, so no update can be requested.")


def _require_pools(snapshot: Snapshot, wanted: list[str]) -> None:
    pools = [pool.name for pool in snapshot.items(POOLS)]
    for name in (name for name in wanted if name not in pools):
        raise InputError(
            f"{RESUME_POOLS} names {name}{did_you_mean(name, pools)}, but the cluster's pools are {listing(pools)}."
        )


def route_from(named: list[str], target: Version | None, part: PlanPart | None, settings: UpdateSettings) -> list[str]:
    planned = [hop.to for hop in part.route] if part else []
    if named and planned and named != planned:
        raise PlanError(f"{ROUTE} is {listing(named)}, and the route in {PLAN} is {listing(planned)}. Make them agree.")
    if named or planned:
        return named or planned
    target = target or (Version.parse(part.target_version) if part else None)
    if target and target.patch is not None:
        return [str(target)]
    if settings.resume_pools:
        return []
    given = f"{target} is not an exact release" if target else "No release was named"
    raise InputError(
        f"{given}, and an update starts only towards one that you have chosen. Set remediation_target_version to a "
        f"release such as 4.20.8, or {ROUTE} to one for each hop, or give a {PLAN} that has a route. "
        "assess shows the route."
    )


def require_a_way(upgrade: Upgrade, route: list[str], settings: UpdateSettings) -> None:
    ahead = stops_ahead(route, upgrade.version)
    if upgrade.in_progress and upgrade.in_progress not in ahead:
        raise InputError(
            f"The cluster is updating to {upgrade.in_progress}, which is not on this run's route. "
            f"Wait until that is complete, or put it in {ROUTE} to have this run follow it."
        )
    for start, end in pairwise((upgrade.version, *ahead)):
        if len(path := Upgrade(start, end).path) > 1:
            raise InputError(
                f"No update leads straight from {start} to {end}. Name a release of {release_name(path[1])} before "
                f"it in {ROUTE}, or give a {PLAN} that has the route."
            )
    if settings.control_plane_only and ahead:
        whole = Upgrade(upgrade.version, ahead[-1])
        if whole.is_minor and (last := last_release_for(kubernetes_minor(upgrade.version.release), whole)):
            raise InputError(
                f"{CONTROL_PLANE_ONLY} works as far as the next EUS release. Nodes that stay on {upgrade.version} "
                f"cannot run under {ahead[-1]}, so end the route at {release_name(last)}."
            )
