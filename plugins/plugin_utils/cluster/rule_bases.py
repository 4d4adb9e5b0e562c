"""The classes that rules derive from."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal

from ..base.objects import Json
from ..base.patch_ranges import Patches, exposure, in_words
from ..base.text import listing
from ..base.versions import Release, Upgrade
from ..model import approvals, edits
from ..model.findings import Change, Command, Finding, Note
from ..model.reads import Reads, Resource
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from . import offers
from .diagnosis import accepted_risks
from .diagnosis.admitters import HOOKS
from .diagnosis.clues import CGROUP_MODE
from .diagnosis.culprits import ROUTERS
from .diagnosis.inquiry import Inquiry
from .diagnosis.known_errors import concluded, last_error
from .diagnosis.trace import Trace
from .gitops import appliers
from .kinds import scc_grants
from .kinds.budgets import BUDGETS
from .kinds.cluster_operators import SETTINGS
from .kinds.common import Editable
from .kinds.events import EVENTS
from .kinds.machine_configs import MACHINE_CONFIGS
from .kinds.namespaces import NAMESPACES
from .kinds.nodes import NODES, REQUESTS
from .kinds.pods import PODS
from .kinds.pools import POOLS
from .kinds.services import SERVICES
from .kinds.workloads import WORKLOADS


class Explained(Rule):
    """A rule of OpenShift 4."""

    since: ClassVar[Release] = (4, 1)
    until: ClassVar[Release | None] = None
    """With `since`: the cluster's own releases on which the rule runs."""
    product: ClassVar[Literal["okd", "openshift", ""]] = ""
    targets: ClassVar[tuple[Patches, ...]] = ()
    """For a fault of some releases only. The rule runs where the update may lead to one of them."""

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        release = upgrade.version.release
        return (
            self.since <= release <= (self.until or release)
            and (not self.gate or upgrade.start <= self.gate)
            and self.product in ("", "okd" if upgrade.is_okd else "openshift")
            and (not self.targets or bool(exposure(self.targets, upgrade)))
        )

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return super().cannot_block(upgrade) or exposure(self.targets, upgrade) == "possible"

    def by_exposure(self, finding: Finding, upgrade: Upgrade) -> Finding:
        evidence = [*finding.evidence, *in_words(self.targets, upgrade)]
        is_certain = exposure(self.targets, upgrade) == "certain"
        found = replace(finding, evidence=evidence, effect=None if is_certain else "advice")
        running = upgrade.in_progress
        fixes = [patches.fix for patches in self.targets if running and patches.fixed_in and patches.has(running)]
        if not fixes or not is_certain:
            return found
        purpose = f"The update is under way and cannot go back. To move it on to {fixes[0]}, or a later patch, run"
        onward = Command.oc(purpose, "adm upgrade", (), "--allow-upgrade-with-warnings", f"--to={fixes[0]}")
        return replace(found, commands=[*found.commands, onward])


class WithFix(Rule):
    """It returns each finding that has changes through `offer`."""

    @property
    def all_resources(self) -> tuple[Resource[Any], ...]:
        return tuple(dict.fromkeys((*self.resources, *offers.READS)))

    def all_reads(self, snapshot: Snapshot) -> Reads:
        if snapshot.upgrade.version.release >= (4, 0):
            yield from offers.READS
        yield from self.reads(snapshot)

    def offer(
        self,
        snapshot: Snapshot,
        finding: Finding,
        changes: Sequence[Change] = (),
        caution: str = "",
        by_name: bool = False,
        in_turn: bool = False,
    ) -> Finding:
        """`changes` wait for the approval of the finding's object, which with `by_name` no glob gives.

        A rule that has its own terms of consent puts its changes in the finding beforehand.
        """
        # A broad approval must not reboot nodes for a hop that lies beyond the target.
        by_name |= self.rollout == "reboot" and bool(self.gate and snapshot.upgrade.is_later(self.gate))
        return offers.offer(snapshot, self.id, finding, changes, caution, by_name, in_turn)

    def offer_fields(
        self,
        snapshot: Snapshot,
        finding: Finding,
        description: str,
        resource: Resource[Any],
        item: Editable,
        values: Mapping[edits.Path, Any],
        caution: str = "",
        by_name: bool = False,
    ) -> Finding:
        """The usual case, which is one lasting change to some fields."""
        change = edits.set_fields("fix", description, snapshot, resource, item.editable, values)
        return self.offer(snapshot, finding, [change], caution, by_name)


class Fixable(WithFix, Explained):
    """A rule of OpenShift 4, all of whose changes need approval."""

    needs_approval = True
    resources_for_fixes = appliers.READS
    options = approvals.OPTION


class OfTarget(Explained):
    """For a fault that only an update into certain patches meets."""

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        """A cluster that already runs one of those patches, or a later one, has passed the fault."""
        (patches,) = self.targets
        is_before = (upgrade.version.release, upgrade.version.patch or 0) < (patches.release, patches.first)
        return is_before and super().applies(upgrade, options)


OF_NODES: tuple[Resource[Any], ...] = (NODES, POOLS, BUDGETS, MACHINE_CONFIGS, CGROUP_MODE, REQUESTS)
OF_PODS: tuple[Resource[Any], ...] = (PODS, EVENTS, NAMESPACES, *WORKLOADS, *HOOKS.values())
OF_PODS += (SERVICES, ROUTERS, *scc_grants.READS)
FOLLOWED_BY_NAME = (
    "get:pods/log",
    "get:configmaps",
    "get:persistentvolumeclaims",
    "get:securitycontextconstraints.security.openshift.io",
)


class Traced(Explained):
    """It follows a fault to its cause. Beyond its own `resources`, it reads only what a fault leads to."""

    also_reads = FOLLOWED_BY_NAME

    @property
    def all_resources(self) -> tuple[Resource[Any], ...]:
        return (*self.resources, *OF_NODES, *OF_PODS, *SETTINGS.values(), accepted_risks.ACCEPTED)

    @abstractmethod
    def investigate(self, inquiry: Inquiry) -> Iterator[Finding | Note]: ...

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from self.resources
        for _ in self.investigate(inquiry := Inquiry(snapshot)):
            pass
        yield from inquiry.wanted

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        return self.investigate(Inquiry(snapshot))


def traced_finding(inquiry: Inquiry, subject: str, symptom: str, trace: Trace) -> Finding:
    trace = concluded(accepted_risks.with_them(inquiry, trace))
    evidence = list(dict.fromkeys(trace.evidence))
    if unseen := [read.label for read in inquiry.unseen()]:
        evidence.append(f"The cause may be in data that could not be read: {listing(unseen, 5)}.")
    summary = f"{symptom} {trace.cause}".strip()
    return Finding(
        object=subject,
        summary=summary,
        evidence=evidence,
        platform_evidence=inquiry.from_logs(evidence),
        decisive=trace.decisive or last_error(trace.evidence),
        changes=[],
        remedy=trace.remedy,
        commands=trace.commands,
        symptom_of=trace.cured_by,
        root=trace.root,
    )
