"""What a rule is."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from ..base.objects import Json
from ..base.versions import Release, Upgrade
from .findings import Change, Effect, Finding, LeadTime, Note
from .reads import Reads, Resource
from .snapshot import Snapshot
from .variables import Variable


@dataclass(frozen=True)
class Settling:
    """For a fix that takes a while to show."""

    option: str
    """The rule's variable that says how many seconds it may take."""
    resources: tuple[Resource[Any], ...]
    """What changes meanwhile, and is all that `verify` reads again."""


@dataclass(frozen=True)
class InstallerNeeds:
    arguments: list[str] = field(default_factory=list)
    object: str = ""
    changes: list[Change] = field(default_factory=list)
    """Temporary ones, which stay in place while the installer runs."""
    exposure: list[str] = field(default_factory=list)


Rollout = Literal["", "control_plane", "reload", "reboot"]
"""New pods of the control plane, a new configuration that nodes take with no drain, or one that they reboot for."""
SHARED_ROLE = "workaround"
"""The role for a fix of one step, named `fix`, that has no role of its own."""
OWN_RULES = "remediation_rules"
"""As an option: the definitions in the files that the variable names."""
INSTALLER_HOLDS = "_installer_holds"
"""An option that only a run with an installer has: whether the user wants changes held in place for it."""


class Rule(ABC):
    """Pure: a snapshot in, findings out."""

    id: ClassVar[str]
    source: ClassVar[str]
    effect: ClassVar[Effect]
    file: ClassVar[str] = ""
    """For a user's own rule: where it is written."""
    gate: ClassVar[Release | None] = None
    """The last release that a cluster can run with this fault. Beyond the target, its findings are for later."""
    can_block: ClassVar[bool] = False
    """Its effect is advice, yet some of its findings block. So a cluster is not ready while it is unread."""
    impact: ClassVar[str]
    """Why the fault matters, in a sentence."""
    lead_time: ClassVar[LeadTime] = "hours"
    """How long the cure usually takes, where no role makes it."""
    role: ClassVar[str] = ""
    """The role that makes the rule's changes. A rule with none only explains."""
    fix: ClassVar[str] = ""
    """What the role does, for the catalogue."""
    rescues: ClassVar[bool] = False
    """Whether its fix for a stall may be made while an update is under way. No other may."""
    may_pass: ClassVar[bool] = False
    """What it finds is often an after-effect of a fix or of a hop, so a driven update gives it time to go."""
    holds_drains: ClassVar[bool] = False
    """It reads little, and finds what holds a drain. A driven update asks it as soon as a drain pauses."""
    judges_offers: ClassVar[bool] = False
    """What it finds can go with a change of channel or with an earlier hop, which a preview cannot try."""
    compares: ClassVar[bool] = False
    """It finds only what has got worse in an update, so whichever run sees a finding counts it as new."""
    rollout: ClassVar[Rollout] = ""
    """What its fix sets off. A driven update prepares for that, and follows it to its end."""
    needs_approval: ClassVar[bool] = False
    """Whether every one of its changes does."""
    follow_ups: ClassVar[tuple[str, ...]] = ()
    """Steps that depend on what a planned change shows, so that no plan can spell them out."""
    settling: ClassVar[Settling | None] = None
    precedes_installer: ClassVar[bool] = False
    """Its fix is the last before the 3.x installer, made once nothing else is in the way."""
    on_nodes: ClassVar[bool] = False
    options: ClassVar[Mapping[str, Variable[Any]]] = {}
    """The variables that it reads, as `snapshot.options[name]`."""
    resources: ClassVar[tuple[Resource[Any], ...]] = ()
    """All that it may read, but for `also_reads`. The shipped ClusterRoles follow from these three."""
    also_reads: ClassVar[tuple[str, ...]] = ()
    """As `VERB+VERB:resource[.group][/subresource][=name][@namespace]`."""
    writes: ClassVar[tuple[str, ...]] = ()

    @property
    def only_advises(self) -> bool:
        return self.effect == "advice" and not self.can_block

    @property
    def tested_risks(self) -> tuple[str, ...]:
        """The risks of the update graph whose exposure it decides. By default, the one that is its source."""
        return tuple(re.findall(r"/blocked-edges/[^/]+-(\w+)\.yaml$", self.source))

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return self.only_advises or bool(self.gate and upgrade.is_later(self.gate))

    def looks_for(self) -> str:
        """The fault in a sentence, which is the first paragraph of the rule's module."""
        return " ".join((sys.modules[type(self).__module__].__doc__ or self.impact).partition("\n\n")[0].split())

    def counted(self, findings: int) -> str:
        """For advice that a cluster can have very much of: the sentence that the terminal shows in its place."""
        return ""

    @abstractmethod
    def applies(self, upgrade: Upgrade, options: Json) -> bool: ...

    def reads(self, snapshot: Snapshot) -> Reads:
        """It may look at what it has yielded, and is then started anew once that has been read.

        Each look costs a round of requests, so yield as much as possible first.
        """
        yield from self.resources

    @property
    def all_resources(self) -> tuple[Resource[Any], ...]:
        """With those that its base class reads for it."""
        return self.resources

    def all_reads(self, snapshot: Snapshot) -> Reads:
        return self.reads(snapshot)

    resources_for_fixes: ClassVar[tuple[Resource[Any], ...]] = ()
    """Read only once there is a fix to offer, and then only those of its `appliers`. None makes the rule unknown."""

    def appliers(self, snapshot: Snapshot) -> set[str]:
        """The tools whose own objects can tell whether the rule's fixes would last."""
        if not self.resources_for_fixes:
            return set()
        return {tool for found in self.decide(snapshot) if isinstance(found, Finding) for tool in found.appliers}

    @abstractmethod
    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]: ...

    def for_installer(self, snapshot: Snapshot) -> InstallerNeeds:
        return InstallerNeeds()

    def undo_on_node(self, snapshot: Snapshot, host: str) -> Iterator[Finding]:
        """What the rule's role left on a node, with the changes that take it back. None means that it cannot be."""
        return iter(())
