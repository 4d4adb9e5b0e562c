"""Where a running update stands: how far it is, what it waits for, and for how long.

It is no rule, and makes do with what can be read. What is not known stays None or empty.
"""

import re
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal, TypeVar

from ...base.excerpts import of_message
from ...base.objects import age
from ...base.text import first_line
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ..grace import NODE_UPDATE_TIME
from ..kinds.cluster_operators import OPERATORS, Operator
from ..kinds.cluster_version import VERSION, ClusterVersion
from ..kinds.nodes import NODES, Node
from ..kinds.pools import POOLS, Pool
from . import new_alerts
from .new_alerts import NewAlert

T = TypeVar("T")
Kind = Literal["update", "installation", "multi_architecture", "rollback"]
Pace = Literal["progressing", "slow", "stalled"]
NodeState = Literal["degraded", "unavailable", "draining", "updating", "rebooting"]
CONTROL_PLANE_POOL = "master"
FAILURE_LENGTH = 1000
PERCENT = re.compile(r"\b(\d{1,3})% complete")
# The cluster-version operator's ways to name operators, in the messages of Progressing and Failing.
NAMED = re.compile(
    r"(?:waiting (?:up to \d+ minutes )?on|over \d+ minutes and|these operators:|[Cc]luster operators?)"
    r" (?!(?:are|have|is|has) )([a-z][a-z0-9-]*(?:, [a-z][a-z0-9-]*)*)"
)


@dataclass(frozen=True)
class PoolProgress:
    name: str
    nodes: int
    updated: int
    degraded: int
    paused: bool


@dataclass(frozen=True)
class BusyNode:
    name: str
    state: NodeState
    """`draining`, `updating` or `rebooting` in its turn. `degraded` if its update fails. `unavailable` if it is
    cordoned or not ready outside its turn, or has not come back from its reboot."""


@dataclass(frozen=True)
class Standing:
    version: str
    """The release that is being applied."""
    phase: Literal["control_plane", "workers", "configuration"] = "control_plane"
    """`control_plane`, then `workers`. It is `configuration` for a pool's rollout that does not seem to belong to an
    update, as after a new MachineConfig. Such a rollout does not change the headline."""
    percent: int | None = None
    """For the control plane, the ClusterVersion's own figure, or else the share of operators at the new version.
    Afterwards, the share of updated nodes, not counting paused pools."""
    started: str | None = None
    """When the update began."""
    seconds: int | None = None
    """How long that was before the cluster was read or the gather was collected."""
    waiting_for: list[str] = field(default_factory=list)
    """The operators that the update waits for, and after the control plane the pools."""
    waiting_seconds: int | None = None
    """How long the earliest of them has been updating."""
    operators: int | None = None
    """How many operators there are."""
    operators_updated: int | None = None
    """How many of them are at the new version."""
    pools: list[PoolProgress] = field(default_factory=list)
    """The pools, with their numbers of nodes."""
    failure: str | None = None
    """The message of the ClusterVersion's `Failing` condition, unless that condition is false."""
    kind: Kind = "update"
    """`update`, `installation`, `multi_architecture` for a move to that image of the same release, or `rollback`."""
    previous: str | None = None
    """The release that the cluster was applying or running before."""
    last_completed: str | None = None
    """Set only if the update to `previous` never completed: the last release that did, or an empty text."""
    pace: Pace | None = None
    """[`progressing`, `slow` or `stalled`](stuck-updates.md#the-status-of-an-update)."""
    quiet_seconds: int | None = None
    """How long ago an operator or a node was last seen to move on."""
    minutes_left: int | None = None
    """An estimate, up to the last node that is not paused. Null for an update that is stalled or overdue."""
    operators_updating: list[str] = field(default_factory=list)
    """The operators that are on their way to the new version."""
    operators_unavailable: list[str] = field(default_factory=list)
    """The operators that are not available."""
    operators_degraded: list[str] = field(default_factory=list)
    """The operators that are available but degraded."""
    nodes: list[BusyNode] = field(default_factory=list)
    """The nodes that are taking their turn, or are in the way."""
    alerts: list[NewAlert] = field(default_factory=list)
    """Up to 50 alerts that began to fire during the update."""

    @property
    def is_update(self) -> bool:
        return self.phase != "configuration"


def reads(snapshot: Snapshot) -> tuple[Resource[Any], ...]:
    """Nothing, unless what is already known shows that something is rolling out."""
    if snapshot.upgrade.in_progress:
        return VERSION, OPERATORS, POOLS, NODES
    return (VERSION, NODES) if _rolling(snapshot) else ()


def standing(snapshot: Snapshot) -> Standing | None:
    """None if nothing is seen to be rolling out."""
    version = next(iter(_known(snapshot, VERSION)), None)
    if not version or not version.history:
        return Standing(str(snapshot.upgrade.in_progress)) if snapshot.upgrade.in_progress else None
    (latest, *earlier), failing, operators = version.history, version.condition("Failing"), operators_of(snapshot)
    down = [operator.name for operator in operators if operator.condition("Available").is_false]
    completed = next((past.version for past in earlier if past.is_complete), "")
    said = " ".join(of_message(failing.message or failing.reason))
    common = Standing(
        latest.version or latest.image,
        started=latest.started or None,
        seconds=_seconds(snapshot, latest.started),
        pools=[_progress(pool) for pool in _known(snapshot, POOLS) if pool.machines],
        # Unknown is how it says that an operator is slow.
        failure=first_line(said, FAILURE_LENGTH) or None if not failing.is_false else None,
        kind=_kind(version),
        previous=earlier[0].version if earlier else None,
        last_completed=completed if earlier and not earlier[0].is_complete else None,
        operators_unavailable=down,
        operators_degraded=[op.name for op in operators if op.condition("Degraded").is_true and op.name not in down],
        nodes=[BusyNode(node.name, state) for node in _known(snapshot, NODES) if (state := _state(snapshot, node))],
    )
    found = _nodes(snapshot, version, common) if latest.is_complete else _control_plane(snapshot, version, common)
    return found and replace(found, alerts=new_alerts.since(snapshot, found.started or ""))


def operators_of(snapshot: Snapshot) -> list[Operator]:
    """Those that an update updates. An add-on's operator keeps a version of its own."""
    releases = {"", *(past.version for version in _known(snapshot, VERSION) for past in version.history)}
    operators = _known(snapshot, OPERATORS)
    return [operator for operator in operators if operator.version in releases] or operators


def _kind(version: ClusterVersion) -> Kind:
    latest, *earlier = version.history
    if version.is_installing:
        return "installation"
    if version.rolled_back_from:
        return "rollback"
    is_same = bool(earlier) and earlier[0].version == latest.version
    return "multi_architecture" if is_same and version.architecture == "multi" else "update"


def _state(snapshot: Snapshot, node: Node) -> NodeState | None:
    if node.is_degraded:
        return "degraded"
    if not node.is_updating or any(age(fault.since, snapshot.time) > NODE_UPDATE_TIME for fault in node.faults):
        return "unavailable" if node.faults or node.is_cordoned else None
    noted = node.machine_config.get
    is_about_to_drain = noted("state") == "Done" and not node.has_arrived
    if node.faults or "Rebooting" in (noted("state"), noted("post-config-action")):
        return "rebooting"
    return "draining" if (node.is_being_drained or is_about_to_drain) and not node.is_never_drained else "updating"


def _control_plane(snapshot: Snapshot, version: ClusterVersion, common: Standing) -> Standing:
    operators, message = operators_of(snapshot), version.condition("Progressing").message
    behind = [operator for operator in operators if operator.version != common.version]
    # Its message loses the names for a moment at each retry.
    awaited = _named(message) or _named(common.failure or "") or [op.name for op in behind if _is_busy(op)]
    # Progressing since before the update tells nothing of how long the update has waited.
    begun = [op.condition("Progressing") for op in operators if op.name in awaited]
    waits = [_seconds(snapshot, busy.since) for busy in begun if busy.is_true and busy.since >= (common.started or "")]
    stated, updated = PERCENT.search(message), len(operators) - len(behind)
    # While it is failing it states no percentage, and after its own restart it counts again from the first operator.
    share, done = _percent(updated, len(operators)) if behind else None, {op.name for op in operators}
    is_recounting = bool(awaited and behind) and done.difference(op.name for op in behind).issuperset(awaited)
    return replace(
        common,
        percent=max(int(stated[1]), (share or 0) * is_recounting) if stated else share,
        waiting_for=awaited,
        waiting_seconds=max(filter(None, waits), default=None),
        operators=len(operators) or None,
        operators_updated=updated if operators else None,
        operators_updating=[op.name for op in behind if op.condition("Progressing").is_true],
    )


def _nodes(snapshot: Snapshot, version: ClusterVersion, common: Standing) -> Standing | None:
    pools = _rolling(snapshot)
    is_update = any(_is_part_of_update(snapshot, version, pool) for pool in pools)
    busy = [updating for pool in pools if (updating := pool.condition("Updating")).is_true]
    if not (is_update or busy):
        return None
    names = [pool.name for pool in pools]
    workers = [pool for pool in common.pools if pool.name != CONTROL_PLANE_POOL and not pool.paused]
    counted = workers if is_update else [pool for pool in common.pools if pool.name in names]
    return replace(
        common if is_update else replace(common, started=None, seconds=None, kind="update", last_completed=None),
        phase="workers" if is_update else "configuration",
        percent=_percent(sum(pool.updated for pool in counted), sum(pool.nodes for pool in counted)),
        waiting_for=names,
        waiting_seconds=max(filter(None, (_seconds(snapshot, updating.since) for updating in busy)), default=None),
    )


def _is_part_of_update(snapshot: Snapshot, version: ClusterVersion, pool: Pool) -> bool:
    """A pool rolls out each new MachineConfig too, and that is no update of the cluster."""
    if len(version.history) < 2 or pool.name == CONTROL_PLANE_POOL:
        return False
    updating, finished = pool.condition("Updating"), version.condition("Progressing")
    began_in_it = updating.is_true and "" < updating.since <= finished.since
    # A pool that was paused for the update begins later, and its nodes show the older release.
    systems = {(node.os_image, node.kubelet_version) for node in _known(snapshot, NODES) if "CoreOS" in node.os_image}
    return began_in_it or len(systems) > 1


def _known(snapshot: Snapshot, resource: Resource[T]) -> list[T]:
    return [] if snapshot.failure(resource) else snapshot.items(resource)


def _rolling(snapshot: Snapshot) -> list[Pool]:
    return [pool for pool in _known(snapshot, POOLS) if pool.is_behind and not pool.is_paused]


def _progress(pool: Pool) -> PoolProgress:
    return PoolProgress(pool.name, pool.machines or 0, pool.updated_machines, pool.degraded_machines, pool.is_paused)


def _named(message: str) -> list[str]:
    return list(dict.fromkeys(name for names in NAMED.findall(message) for name in names.split(", ")))


def _is_busy(operator: Operator) -> bool:
    return operator.condition("Progressing").is_true or operator.condition("Available").is_false


def _percent(done: int, total: int) -> int | None:
    return 100 * done // total if total else None


def _seconds(snapshot: Snapshot, since: str) -> int | None:
    """None for a time that is missing or lies ahead."""
    passed = age(since, snapshot.time)
    return int(passed.total_seconds()) if timedelta() <= passed < timedelta.max else None
