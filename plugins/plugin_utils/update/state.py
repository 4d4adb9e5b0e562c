"""All that the planner knows: the cluster, our records on it, what the user asked for, and the rules' verdict."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from ..base.objects import Json
from ..base.versions import Version
from ..cluster.kinds.cluster_version import Refusal
from ..cluster.rollout.drains import PoolState, drained_by_a_hop, draining
from ..model.course import stops_ahead
from ..model.handovers import Handover
from ..model.rule import Rollout

Event = Literal[
    "before_update", "before_hop", "after_hop", "before_pool", "after_pool", "on_stall", "on_failure", "always"
]
NoteKind = Literal[
    "findings", "pools", "backup", "backup_due", "rollout", "withdrawal", "after_hop", "after_pool", "window"
]
"""The records that change nothing, and only tell a later step or run something.

findings    What was found before the update, as `rule:object`.
pools       The hops that this update has requested, the pools that were paused, and the nodes that are held.
backup      A release has been backed up for a hop, by the command or by the user.
backup_due  A run has stopped to ask for that backup.
rollout     The pools' configurations before a fix that sets off a rollout.
withdrawal  The image and the refusal of a request that is being withdrawn.
after_hop   The soak and the hook that follow a hop are still due. So for `after_pool`.
window      The end of a window has paused a pool, so the next run resumes it.
"""
Kind = Literal["fix", "lasting", "momentary", "before_pools", "pause", "channel", "request", NoteKind]
PATIENCE = 600
"""For what passes by itself, such as operators that have just restarted."""


@dataclass(frozen=True)
class Asked:
    route: tuple[str, ...] = ()
    control_plane_only: bool = False
    resume_pools: tuple[str, ...] = ()
    has_backup_command: bool = False
    backed_up: tuple[str, ...] = ()
    """The releases of which the user has a backup."""
    timeout: int = 14400
    fails_on_new_blockers: bool = True
    hooks: tuple[Event, ...] = ()
    """The events that have one."""
    soak: int = 0


@dataclass(frozen=True)
class Request:
    """An update that has been asked for, and that the history does not show yet."""

    version: str
    is_accepted: bool = False
    refusal: Refusal = ""
    message: str = ""


@dataclass(frozen=True)
class Cluster:
    version: str
    """The last release that the control plane has completed."""
    history: tuple[str, ...] = ()
    """The releases that it has begun, the newest first."""
    updating_to: str = ""
    request: Request | None = None
    desired_image: str = ""
    """In the ClusterVersion's spec, where it stays when its update is over."""
    loading: str = ""
    """A release that nobody asks for any more, and that the cluster was last seen to fetch or check."""
    has_loaded: bool = False
    """The cluster has accepted that release all the same."""
    objection: str = ""
    """Why `oc adm upgrade` would not request an update now."""
    busy_operators: tuple[str, ...] = ()
    """Those of the control plane that are rolling out new pods. Red Hat's backup script refuses to run meanwhile."""
    pools: tuple[PoolState, ...] = ()

    @property
    def is_updating(self) -> bool:
        """A request that is waiting can start at any moment."""
        return bool(self.updating_to or self.request or self.loading)

    def pool(self, name: str) -> PoolState | None:
        return next((pool for pool in self.pools if pool.name == name), None)


@dataclass(frozen=True)
class Kept:
    """One of our records on the cluster."""

    name: str
    kind: Kind
    subject: str
    """An object, a pool or a release. For a request, its image."""
    description: str = ""
    rule: str = ""
    age: int = 0
    """In seconds, by the server's clock."""
    facts: Json = field(default_factory=dict)
    has_moved: bool = False
    """An update has been requested, begun or completed since it was made."""
    is_for_drains: bool = False
    pools: tuple[str, ...] = ()
    """Those whose drains need it. Empty stands for any."""
    is_approved: bool = True
    """This run could make the change again."""
    rollout: Rollout = ""
    obstacle: str = ""
    """For a change that comes off before the pools are resumed: why it cannot yet."""


@dataclass(frozen=True)
class Aim:
    """The step of the update that the rules are to judge."""

    version: str
    target: str
    is_in_progress: bool = False
    pool: str = ""
    """It is still paused, and is judged as if it were not."""


@dataclass(frozen=True)
class Fault:
    rule: str
    object: str
    text: str = ""
    advice: str = ""
    """What the administrator can do about it."""
    blocks: bool = False
    """It is open or in doubt, is not waived, and is no mere symptom of another."""
    stalls: bool = False
    """It holds up an update that has begun. Any other blocker only keeps one from beginning."""
    pools: tuple[str, ...] = ()
    is_for_drains: bool = False
    may_pass: bool = False
    judges_offers: bool = False
    awaits_approval: bool = False
    """Or a commit, for a fix that is left to Git."""
    is_unread: bool = False
    is_new: bool = False
    """Since before the update."""
    fix: tuple[str, ...] = ()
    """What its approved changes do."""
    is_temporary: bool = False
    lasting: tuple[str, ...] = ()
    """The parts of its fix that are never put back."""
    is_cure: bool = False
    """Its fix is for a blocker, or for a blocker's symptom, and not for mere advice."""
    rescues: bool = False
    rollout: Rollout = ""


@dataclass(frozen=True)
class Verdict:
    """Made since the last step was taken."""

    aim: Aim
    faults: tuple[Fault, ...] = ()
    findings: tuple[str, ...] = ()
    """As `rule:object`, the blockers first."""
    channel: str = ""
    """The one to change to, where the present one will not do."""
    awaits_offer: bool = False
    """The cluster gets offers, and has none of the target."""
    image: str = ""
    objection: str = ""
    """Why the hop must not be requested, whichever rules were skipped."""
    minutes: int = 0
    """How long the hop or the pool is expected to take."""
    left_to_git: dict[str, Handover] = field(default_factory=dict)
    """Our own changes that Git would undo: `channel`, `request`, or `pause`, `window` or `resume` and a pool."""


@dataclass(frozen=True)
class Effort:
    """What this run has tried, by each step's key. It only ever makes the planner give up, never go ahead."""

    tries: dict[str, int] = field(default_factory=dict)
    waited: dict[str, float] = field(default_factory=dict)
    stopped_by: str = ""
    """The step that has failed, or has said stop. From then on the run only puts things back."""
    stalls: tuple[str, ...] = ()
    """What it has found to hold the update up, each time that there was something new."""


@dataclass(frozen=True)
class State:
    asked: Asked
    cluster: Cluster
    kept: tuple[Kept, ...] = ()
    """The newest first."""
    verdict: Verdict | None = None
    effort: Effort = field(default_factory=Effort)
    window_left: float | None = None
    """The seconds until the maintenance window ends, if there is one."""

    @cached_property
    def ahead(self) -> tuple[str, ...]:
        """The releases of the route that the control plane has yet to complete."""
        return _ahead(self.asked.route, self.cluster.version)

    @property
    def end(self) -> str:
        return self.ahead[-1] if self.ahead else self.cluster.version

    def of_kind(self, *kinds: Kind) -> list[Kept]:
        return [kept for kept in self.kept if kept.kind in kinds]

    def find(self, kind: Kind, subject: str | None = None) -> Kept | None:
        return next((kept for kept in self.kept if kept.kind == kind and subject in (None, kept.subject)), None)

    @property
    def opening(self) -> Kept | None:
        """The findings from before the update. They are noted ahead of its first write."""
        return self.find("findings", self.end)

    @property
    def is_on_the_way(self) -> bool:
        """Past the point at which the update could be called off as if it had never begun."""
        return self.cluster.is_updating or not self.ahead or self.cluster.version in self.asked.route

    @property
    def has_begun(self) -> bool:
        """Some trouble is then to be expected for a while."""
        return bool(self.opening) or (bool(self.ahead) and self.cluster.version in self.asked.route)

    @cached_property
    def own_request(self) -> Kept | None:
        return self.find("request", self.cluster.desired_image) if self.cluster.request else None

    @cached_property
    def draining(self) -> set[str]:
        return draining(self.cluster.pools, self.cluster.is_updating)

    @property
    def hop_pools(self) -> set[str]:
        return drained_by_a_hop(self.cluster.pools, self.asked.control_plane_only)

    @property
    def patience(self) -> int:
        return min(PATIENCE, self.asked.timeout)

    def briefly(self, seconds: int) -> float:
        """A wait that usually runs to its end takes no more than a tenth of the time-out."""
        return min(seconds, self.asked.timeout / 10)

    def tries(self, key: str) -> int:
        return self.effort.tries.get(key, 0)

    def verdict_on(self, aim: Aim) -> Verdict | None:
        return self.verdict if self.verdict and self.verdict.aim == aim else None


@lru_cache(maxsize=64)
def _ahead(route: tuple[str, ...], version: str) -> tuple[str, ...]:
    return tuple(map(str, stops_ahead(list(route), Version.parse(version))))
