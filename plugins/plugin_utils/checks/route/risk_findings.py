"""How a risk of one update is reported."""

from collections.abc import Iterator

from ...cluster.kinds.risks import Risk
from ...model.findings import Finding
from ...model.snapshot import Snapshot
from .exposure import exposure

ACCEPT = "Choose another target, or accept the risk with a waiver."


def of_risk(snapshot: Snapshot, risk: Risk, target: str, where: str, remedy: str = ACCEPT) -> Iterator[Finding]:
    """Nothing for a risk that does not apply."""
    exposed = exposure(snapshot, risk)
    subject, names = (f"{target}/{risk.name}", (risk.name,)) if risk.name else (target, ())
    evidence = [f"{where}: {risk.description}".strip(": ")]
    if not risk.matchers:
        yield Finding(
            object=subject,
            summary="This update has been withdrawn from the update graph.",
            evidence=evidence,
            changes=[],
            remedy=remedy,
            risks=names,
        )
    elif exposed.applies:
        whom = "this cluster" if exposed.query else "every cluster that makes this update"
        evidence += exposed.as_evidence()
        yield Finding(
            object=subject,
            summary=f"The risk applies to {whom}.",
            evidence=evidence,
            changes=[],
            remedy=remedy,
            risks=names,
        )
    elif exposed.applies is None:
        summary = "The risk may apply. Only the cluster's monitoring can tell."
        evidence += exposed.as_evidence()
        yield Finding(
            object=subject,
            summary=summary,
            evidence=evidence,
            changes=[],
            remedy=remedy,
            status="unknown",
            waivable=True,
            risks=names,
        )
