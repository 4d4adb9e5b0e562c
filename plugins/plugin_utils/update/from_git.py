"""The update's own changes that Git would undo. The update does not start on them: it leaves each to Git.

An undone pause reboots nodes that were to wait, and an undone request turns the cluster back.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..checks.route import channels
from ..cluster.gitops import field_sets, handing_over
from ..cluster.gitops.owners import Owner
from ..cluster.kinds.cluster_version import VERSION, cluster_version
from ..cluster.kinds.pools import PAUSED, POOLS, Pool
from ..cluster.rollout import before_pools
from ..model import edits
from ..model.course import WINDOW_END, final_target
from ..model.findings import Change
from ..model.handovers import Handover
from ..model.snapshot import Snapshot
from . import pauses
from .state import State, Verdict
from .steps import Step, stop

KEY = "git"
DESIRED = ("spec", "desiredUpdate")
REBOOTS = (
    "The pool's nodes then start to reboot at once. Run upgrade_control_plane right away, so that it follows the pool "
    "and makes the approved fixes that a drain needs."
)


def refuse_a_hop(state: State, verdict: Verdict) -> Step | None:
    held = [pool.name for pool in pauses.to_hold(state)]
    running = (pool for pool in state.cluster.pools if pool.nodes and not (pool.is_required or pool.is_paused))
    at_night = [pool.name for pool in running if pool.name not in held and state.window_left is not None]
    changes = [*(f"pause {name}" for name in held), *(f"window {name}" for name in at_night), "channel", "request"]
    return _refuse(verdict, changes, f"the update to {verdict.aim.target}")


def refuse_a_pool(verdict: Verdict) -> Step | None:
    return _refuse(verdict, [f"resume {verdict.aim.pool}"], f"the update of the pool {verdict.aim.pool}")


def _refuse(verdict: Verdict, changes: Iterable[str], what: str) -> Step | None:
    if not (undone := tuple(change for change in changes if change in verdict.left_to_git)):
        return None
    handovers = (verdict.left_to_git[change] for change in undone)
    said = " ".join(f"{one.subject}: {one.instruction}" for one in handovers)
    why = f"The run has not begun {what}, because Git would undo a change that it needs. {said}"
    return replace(stop(f"{why} Once the cluster has that, run the same command again.", KEY), objects=undone)


def tools(snapshot: Snapshot) -> set[str]:
    """Those that may apply the ClusterVersion or a pool."""
    of_pools = (_pausing(snapshot, pool, True, "") for pool in snapshot.items(POOLS))
    return handing_over.tools_for([channels.change_to(snapshot, ""), *of_pools])


def left_to_git(snapshot: Snapshot, verdict: Verdict) -> dict[str, Handover]:
    """By change, whether or not this run needs it. The snapshot has the objects of the `tools`."""
    of_pools = (pair for pool in snapshot.items(POOLS) for pair in _of_pool(snapshot, pool))
    return dict((*of_pools, *(() if verdict.aim.pool else _of_version(snapshot, verdict))))


def owner_of(snapshot: Snapshot, change: Change) -> Owner | None:
    owner = handing_over.owner_of(snapshot, change)
    return owner if owner and not owner.is_run_by_hand else None


def _of_the_version(snapshot: Snapshot, description: str, values: dict[edits.Path, object]) -> Change:
    return edits.set_fields(KEY, description, snapshot, VERSION, cluster_version(snapshot).editable, values)


def _pausing(snapshot: Snapshot, pool: Pool, value: object, description: str) -> Change:
    return edits.set_fields(KEY, description, snapshot, POOLS, pool.editable, {PAUSED: value})


def _of_pool(snapshot: Snapshot, pool: Pool) -> Iterator[tuple[str, Handover]]:
    pause = _pausing(snapshot, pool, True, f"Pause the pool {pool.name}")
    if not (owner := owner_of(snapshot, pause)):
        return
    if pool.is_paused and field_sets.switch_at(owner.fields, PAUSED) is not False:
        resume = _pausing(snapshot, pool, False, f"Unpause the pool {pool.name}")
        handover = handing_over.handover(owner, [resume], [REBOOTS])
        instead = "If an earlier component has paused the pool, take that one out instead."
        yield f"resume {pool.name}", replace(handover, instruction=f"{handover.instruction} {instead}")
        return
    pause = before_pools.held_until(snapshot, pause, final_target(snapshot))
    yield f"pause {pool.name}", replace(handing_over.handover(owner, [pause]), on_removal=REBOOTS)
    why = f"Leave spec.paused out of Git, so that the pool {pool.name} can be paused at {WINDOW_END}"
    handover = handing_over.handover(owner, [_pausing(snapshot, pool, edits.ABSENT, why)])
    if owner.doubt:
        way_out = f"The pool could not be kept paused after the window, so run without {WINDOW_END}."
        handover = replace(handover, patches=[], expected=[], instruction=f"{handing_over.claim(owner)} {way_out}")
    yield f"window {pool.name}", handover


def _of_version(snapshot: Snapshot, verdict: Verdict) -> Iterator[tuple[str, Handover]]:
    if verdict.channel and (owner := owner_of(snapshot, change := channels.change_to(snapshot, verdict.channel))):
        yield "channel", handing_over.handover(owner, [change])
    target = verdict.aim.target
    wanted: dict[edits.Path, object] = {(*DESIRED, "version"): target, (*DESIRED, "image"): verdict.image}
    if not (
        owner := owner_of(snapshot, request := _of_the_version(snapshot, f"Request the update to {target}", wanted))
    ):
        return
    if not owner.doubt:
        # With the request in Git, the update would start at the next sync, with no checks, fixes, pause or backup.
        why = f"Leave spec.desiredUpdate out of Git, so that the update to {target} is requested after its checks"
        caution = (
            "Keep this change after the update, or first set spec.desiredUpdate in Git to the release that the cluster "
            "then runs. An older release there is a request to roll back."
        )
        freeing = _of_the_version(snapshot, why, {DESIRED: edits.ABSENT})
        yield "request", handing_over.handover(owner, [freeing], [caution])
    elif verdict.image and not verdict.channel:
        caution = (
            "The update starts as soon as this is applied. Before you commit it, run remediate until the cluster is "
            "ready, pause any pool that is to wait, and take an etcd backup."
        )
        handover = handing_over.handover(owner, [request], [caution])
        yield "request", replace(handover, instruction=f"{handover.instruction} {caution}")
