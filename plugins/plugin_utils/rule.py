"""What a rule is, and how one is asked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from .errors import UnreadError
from .findings import Effect, Finding, Note, unread
from .objects import Json
from .snapshot import Read, Snapshot
from .versions import Upgrade


@dataclass(frozen=True)
class Option:
    """A variable of the rule's. Its value reaches the rule as `snapshot.options[name]`."""

    parse: Callable[[Any], Any]
    default: Any


class Rule(ABC):
    """Pure: a snapshot in, findings out."""

    id: ClassVar[str]
    source: ClassVar[str]
    effect: ClassVar[Effect]
    impact: ClassVar[str]
    """Why the fault matters, in a sentence."""
    role: ClassVar[str] = ""
    """The role that makes the rule's changes. A rule with none only explains."""
    on_nodes: ClassVar[bool] = False
    options: ClassVar[Mapping[str, Option]] = {}

    @abstractmethod
    def applies(self, upgrade: Upgrade, options: Json) -> bool: ...

    @abstractmethod
    def reads(self, snapshot: Snapshot) -> Iterator[Read]:
        """Each resource is in the snapshot once it has been yielded, so later reads can depend on earlier ones."""

    @abstractmethod
    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]: ...

    def undo_on_node(self, snapshot: Snapshot, host: str) -> Iterator[Finding]:
        """What the rule's role left on a node, with the changes that take it back. None means that it cannot be."""
        return iter(())


def decision(rule: Rule, snapshot: Snapshot) -> Json:
    """The rule's answer as plain data. Whatever it could not read makes it unknown, never clear."""
    said: list[Finding | Note] = []
    complete = True
    try:
        for item in rule.decide(snapshot):
            said.append(item)
    except UnreadError as error:
        complete = False
        said.append(unread("cluster", str(error)))
    common = {"rule": rule.id, "impact": rule.impact, "source": rule.source}
    findings = [{**common, **asdict(f), "effect": f.effect or rule.effect} for f in said if isinstance(f, Finding)]
    statuses = {finding["status"] for finding in findings}
    return {
        "rule": rule.id,
        "state": "found" if "open" in statuses else "unknown" if statuses else "clear",
        "complete": complete,
        "findings": findings,
        "notes": [note.text for note in said if isinstance(note, Note)],
    }
