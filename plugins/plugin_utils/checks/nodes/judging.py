"""What the rules on nodes share: asking about each node, and making a finding of what is wrong with it."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from ...base.errors import Missing
from ...cluster import node_commands
from ...cluster.inside import survey
from ...cluster.inside.facts import Inside
from ...cluster.inside.survey import Source, Survey
from ...cluster.kinds.nodes import kubelet_minor
from ...cluster.node_commands import NodeCommand
from ...model.findings import Effect
from ..toolkit import (
    NOT_APPLICABLE,
    Command,
    Explained,
    Finding,
    Note,
    Reads,
    Release,
    Snapshot,
    UnreadError,
    Upgrade,
    kubernetes_minor,
    listing,
    monitoring_stack,
    releases,
)
from ..views import NODES, Node

LAST_ON_FEDORA = max(release for release, row in releases.TABLE.items() if not row.centos)
"""Of OKD."""
IN_TURN = "Take one node at a time. The report has the commands for each."


@dataclass(frozen=True)
class Fault:
    summary: str
    evidence: list[str]
    remedy: str
    effect: Effect = "advice"
    gate: Release | None = None
    look: tuple[str, ...] = ()
    """A purpose, and then the arguments of a command that changes nothing."""
    cures: tuple[NodeCommand, ...] = ()
    then_reboot: bool = False
    at_console: bool = False


class OfInsides(Explained):
    """It judges each CoreOS node by what is known of its inside."""

    options = survey.OPTIONS
    resources = survey.RESOURCES
    also_reads = survey.PERMISSIONS
    sources: ClassVar[tuple[Source, ...]]
    """What to ask about a node that has not been inspected, the cheapest first."""
    subject: ClassVar[str]
    """What it needs to know of the nodes, for the list of what was not checked."""

    def concerns(self, node: Node, upgrade: Upgrade) -> bool:
        return True

    @abstractmethod
    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        """Whether no further source could show a fault."""

    @abstractmethod
    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]: ...

    def _survey(self, snapshot: Snapshot) -> tuple[Survey, Reads]:
        upgrade, nodes = snapshot.upgrade, sorted(snapshot.items(NODES), key=lambda node: node.name)
        found = Survey(
            snapshot, (node for node in nodes if survey.is_the_daemons(node) and self.concerns(node, upgrade))
        )
        return found, found.reads(self.sources, lambda inside: self.knows(inside, upgrade))

    def reads(self, snapshot: Snapshot) -> Reads:
        # With the nodes, so that the metrics are asked for together with those of other rules.
        yield from (NODES, *monitoring_stack.RESOURCES)
        yield from self._survey(snapshot)[1]

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        found, reads = self._survey(snapshot)
        if not found.insides:
            yield NOT_APPLICABLE
            return
        for _ in reads:
            pass
        faulty = [(i.node, faults) for i in found.insides.values() if (faults := list(self.faults(i, snapshot)))]
        for node, faults in faulty:
            finding = _finding(node, faults, snapshot.upgrade)
            # A summary shows alike findings once, with the commands of the first.
            is_one_of_several = len(faulty) > 1 and any(fault.cures for fault in faults)
            yield replace(finding, remedy=f"{finding.remedy} {IN_TURN}") if is_one_of_several else finding
        yield from self._unchecked(found, [i for i in found.insides.values() if not self.knows(i, snapshot.upgrade)])

    def _unchecked(self, found: Survey, unknown: list[Inside]) -> Iterator[Note]:
        if found.is_inspected:
            if away := [inside.node.name for inside in unknown if inside.node.is_updating]:
                yield Note(f"These nodes are being updated, so they were not fully inspected: {listing(away)}.")
            silent = Missing(self.subject, "inspection_failed", "the script could not tell")
            unknown = [replace(i, missing=i.missing or silent) for i in unknown if not i.node.is_updating]
        if failed := {inside.node.name: inside.missing for inside in unknown if inside.missing}:
            missing = _joined(failed)
            raise UnreadError(f"Could not read {missing.label}: {missing.error}", missing)
        if unknown:
            yield Note("", unchecked=Missing(self.subject, "not_inspected", ""))


def _joined(failed: dict[str, Missing]) -> Missing:
    first = next(iter(failed.values()))
    if first.cause in ("monitoring", "not_gathered", "forbidden", "inspection_forbidden"):
        return first
    by_error: dict[str, list[str]] = {}
    for node, missing in failed.items():
        by_error.setdefault(missing.error, []).append(node)
    return replace(first, error=listing((f"{listing(nodes)} ({error})" for error, nodes in by_error.items()), 5))


def _is_done(node: Node, upgrade: Upgrade) -> bool:
    """Whether an update that is under way may have passed the node. In a patch update its kubelet does not tell."""
    is_under_way = (upgrade.in_progress or upgrade.version) == upgrade.target
    return is_under_way and not node.is_updating and not is_before(node, upgrade.target.release, upgrade)


def is_before(node: Node, release: Release, upgrade: Upgrade) -> bool:
    """A paused pool's nodes can be releases behind the cluster."""
    minor = kubelet_minor(node)
    return upgrade.version.release < release if minor is None else minor < kubernetes_minor(release)


def gate_before(release: Release, upgrade: Upgrade) -> Release | None:
    """None once the control plane has passed it."""
    before = next(known for known in releases.TABLE if release in releases.successors(known))
    return before if upgrade.start < release else None


def may_leave_fedora(upgrade: Upgrade) -> bool:
    """Whether nodes may get CentOS Stream CoreOS in this update. Paused ones do so up to two releases later."""
    return upgrade.is_okd and upgrade.target.release > LAST_ON_FEDORA and upgrade.version.release <= (4, 17)


def leaves_fedora(node: Node, upgrade: Upgrade) -> bool:
    return may_leave_fedora(upgrade) and node.os_image.startswith("Fedora")


def fedora_gate(upgrade: Upgrade) -> Release | None:
    return LAST_ON_FEDORA if upgrade.start <= LAST_ON_FEDORA else None


def _finding(node: Node, faults: list[Fault], upgrade: Upgrade) -> Finding:
    """One for all that a rule has against a node, so that a waiver needs only the node's name."""
    faults = sorted(faults, key=lambda fault: fault.effect == "advice")
    return Finding(
        object=node.name,
        summary=" ".join(fault.summary for fault in faults),
        evidence=[line for fault in faults for line in fault.evidence],
        remedy=" ".join(fault.remedy for fault in faults),
        commands=_commands(node, faults),
        effect="advice" if _is_done(node, upgrade) else faults[0].effect,
        gate=faults[0].gate,
    )


def _commands(node: Node, faults: list[Fault]) -> list[Command]:
    """Whoever pastes them in order must not undo a cure before it has worked, so those lines come last."""
    steps: list[Command] = []
    undos: list[Command] = []
    for fault in faults:
        steps += [node_commands.look(fault.look[0], node.name, *fault.look[1:])] if fault.look else []
        for cure in fault.cures:
            step, *undo = cure.at_console() if fault.at_console else cure.on(node.name)
            if step not in steps:
                steps.append(step)
                undos += undo
        steps += node_commands.reboot(node) if fault.then_reboot else []
    return [*steps, *undos]
