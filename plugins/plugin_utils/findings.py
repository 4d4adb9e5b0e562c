"""What rules say: findings, and the changes that would fix them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from .objects import Json

Effect = Literal["blocks_update", "stalls_update", "advice"]


@dataclass(frozen=True)
class Change:
    step: str
    """The step of the rule's role that makes it."""
    action: str
    """Which handler of the write path makes it."""
    description: str
    details: Json = field(default_factory=dict)
    """The handler's input. Not part of the report."""
    before: Any = None
    after: Any = None
    temporary: bool = False
    node: str = ""
    """The inventory host that it is made on, if not the cluster."""
    observation: str = ""
    """The key under which later snapshots hold what the change showed."""


@dataclass(frozen=True)
class Finding:
    object: str
    summary: str
    evidence: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    remedy: str = ""
    """What the administrator has to do, where the changes are not enough."""
    status: Literal["open", "unknown"] = "open"
    effect: Effect | None = None
    """Where it differs from the rule's."""


@dataclass(frozen=True)
class Note:
    """Worth telling the administrator, but no fault."""

    text: str
