"""One finding for all the pods that a risk of some releases would hit."""

from collections.abc import Iterable

from ..base.patch_ranges import Patches, exposure, in_words
from ..base.text import count
from ..base.versions import Upgrade
from ..model.findings import Finding
from .kinds.pods import Pod

WORKLOADS_SHOWN = 20


def finding(
    pods: Iterable[tuple[Pod, str]], summary: str, remedy: str, ranges: tuple[Patches, ...], upgrade: Upgrade
) -> Finding:
    """With each pod comes what exposes it, worded to follow the name of its workload."""
    homes = {f"{p.namespace}/{p.workload[1]} ({p.workload[0] or 'Pod'}) {why}.": p.namespace for p, why in pods}
    lines = sorted(homes)
    rest = [f"The list leaves out {count(more, 'workload')}."] if (more := len(lines[WORKLOADS_SHOWN:])) else []
    evidence = [*lines[:WORKLOADS_SHOWN], *rest, *in_words(ranges, upgrade)]
    is_certain = exposure(ranges, upgrade) == "certain"
    return Finding(
        object="pods",
        summary=summary,
        evidence=evidence,
        remedy=remedy,
        namespaces=tuple(homes.values()),
        effect=None if is_certain else "advice",
    )
