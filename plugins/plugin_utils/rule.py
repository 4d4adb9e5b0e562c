"""What a rule is, and how one is asked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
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
    fix: ClassVar[str] = ""
    """What the role does, for the catalogue."""
    rescues: ClassVar[bool] = False
    """Whether its fix for a stall may be made while an update is under way. No other may."""
    needs_approval: ClassVar[bool] = False
    """Whether every one of its changes does."""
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
    findings = [{**common, **_weighed(rule, snapshot.upgrade, f)} for f in said if isinstance(f, Finding)]
    statuses = {finding["status"] for finding in findings}
    return {
        "rule": rule.id,
        "state": "found" if "open" in statuses else "unknown" if statuses else "clear",
        "complete": complete,
        "findings": findings,
        "notes": [note.text for note in said if isinstance(note, Note)],
    }


def _weighed(rule: Rule, upgrade: Upgrade, finding: Finding) -> Json:
    """What the finding means for this upgrade, and whether its changes may be made now."""
    effect = finding.effect or rule.effect
    is_gate = effect == "blocks_minor_update"
    is_rescue = rule.rescues and effect == "stalls_update"
    if upgrade.in_progress and (finding.changes or finding.proposed) and not is_rescue:
        remedy = (
            f"Its fix is not one for an update that is under way. Run again once {upgrade.in_progress} is complete."
        )
        finding = replace(finding, changes=[], proposed=[], approvals=[], remedy=remedy, left_to_user=True)
    return {
        **asdict(finding),
        "effect": effect,
        "hop": (finding.hop or upgrade.hop(upgrade.start)) if is_gate else None,
        "blocking": upgrade.is_minor if is_gate else effect != "advice",
    }
