"""A node's CPU is below the level of x86-64 that the target's operating system needs."""

import re
from collections.abc import Iterator

from ...cluster.inside import survey
from ...cluster.inside.facts import Inside
from ..toolkit import Json, Release, Snapshot, Upgrade, kubernetes_minor, release_name, releases
from ..views import Node
from .judging import Fault, OfInsides, gate_before, is_before

LAG = 2
"""How many releases a paused pool can be behind."""
# A hypervisor can add flags to a model, so its name is only a hint.
MODELS_BELOW = {
    2: re.compile(r"Common KVM processor|QEMU Virtual CPU|Core ?(\(TM\))?2 |Opteron 2[234]"),
    3: re.compile(r"Nehalem|Westmere|Sandy ?Bridge|Ivy ?Bridge|\bE[357]-\d{4}[A-Z]?( 0| v2)? +@|\b[EXL]5[56]\d\d\b"),
}


def _steps(upgrade: Upgrade) -> dict[int, Release]:
    """By level: the first release that needs it."""
    rows = sorted(releases.TABLE.items(), reverse=True)
    bases = ((release, row.centos if upgrade.is_okd else row.rhel) for release, row in rows)
    return dict(sorted({level: release for release, base in bases if (level := releases.CPU_LEVELS.get(base))}.items()))


def _ahead(node: Node, upgrade: Upgrade) -> dict[int, Release]:
    """The levels that the node has yet to meet, also beyond the target: new hardware takes weeks."""
    return {level: release for level, release in _steps(upgrade).items() if is_before(node, release, upgrade)}


class NodeCpuLevel(OfInsides):
    id = "node_cpu_level"
    source = "https://github.com/openshift/openshift-docs/pull/75630"
    effect = "stalls_update"
    lead_time = "weeks"
    impact = "The node does not boot its new operating system, so it is lost and its pool stops."
    sources = (survey.metrics, survey.cpu_info, survey.labels)
    subject = "the nodes' CPUs"

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        past_the_last = kubernetes_minor(upgrade.version.release) - kubernetes_minor(max(_steps(upgrade).values()))
        return super().applies(upgrade, options) and past_the_last < LAG

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return upgrade.target.release < min(_steps(upgrade).values())

    def concerns(self, node: Node, upgrade: Upgrade) -> bool:
        return node.architecture in ("amd64", "") and bool(_ahead(node, upgrade))

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return inside.facts.cpu is not None

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        cpu, model, upgrade = inside.facts.cpu, inside.facts.cpu_model or "", snapshot.upgrade
        for level, release in _ahead(inside.node, upgrade).items():
            if cpu and cpu.level < level:
                evidence, verb = inside.says("cpu", f"the CPU lacks {', '.join(cpu.lacks)}"), "is"
            elif not cpu and any(MODELS_BELOW[own].search(model) for own in MODELS_BELOW if own <= level):
                evidence, verb = inside.says("cpu_model", f"the CPU is {model}"), "may be"
            else:
                continue
            yield Fault(
                f"The CPU {verb} below x86-64-v{level}, which {release_name(release)} needs.",
                [evidence],
                "For a virtual machine, choose a newer CPU model or compatibility mode in the hypervisor. Then drain "
                "the node, and power it off and on. Other machines have to be replaced.",
                effect="stalls_update" if cpu else "advice",
                gate=gate_before(release, upgrade),
                look=("To see the CPU's flags", "grep", "-m1", "^flags", "/proc/cpuinfo"),
            )
            return


RULE = NodeCpuLevel()
