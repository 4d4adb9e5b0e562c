"""What a cluster is, as report.json has it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Nodes:
    total: int
    by_role: dict[str, int]
    """Each node counts once, under all its roles, such as `control-plane+worker`."""
    architectures: list[str]
    not_ready: int
    is_complete: bool
    """False if the cluster may have more nodes than were read."""


@dataclass(frozen=True)
class Operators:
    names: list[str]
    """Their ClusterServiceVersions. OLM v1's ClusterExtensions are not among them."""
    is_complete: bool
    """False if the cluster may have more operators than were read."""


@dataclass(frozen=True)
class PastRelease:
    version: str
    started: str | None
    completed: bool


@dataclass(frozen=True)
class NewestPatch:
    version: str
    """It is the cluster's own version if there is no newer patch."""
    source: Literal["offers", "graph"]
    """The cluster's `offers`, or else the update `graph`."""
    is_conditional: bool = False
    """Whether the cluster is offered the patch, and does not recommend it."""


@dataclass(frozen=True)
class Overview:
    platform: str | None = None
    """The Infrastructure's platform type. The text `None` stands for no platform integration."""
    topology: Literal["standard", "compact", "two_node", "single_node", "hosted"] | None = None
    """`standard`, `compact` (every node is in the control plane), `two_node`, `single_node` or `hosted`."""
    network: str | None = None
    """The network plugin."""
    channel: str | None = None
    """The update channel."""
    nodes: Nodes | None = None
    """The nodes."""
    operators: Operators | None = None
    """The operators that OLM has installed."""
    history: list[PastRelease] = field(default_factory=list)
    """The ClusterVersion's history, the newest first."""
    newest_patch: NewestPatch | None = None
    """The newest patch of the cluster's own minor release."""
