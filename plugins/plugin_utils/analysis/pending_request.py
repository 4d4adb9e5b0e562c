"""The cluster retries a refused request. Any fault can be its cause, if only by way of a pod or an operator."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from ..model.findings import Finding, Note
from ..model.reads import Reads
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from .kinds.cluster_version import VERSION, cluster_version

R = TypeVar("R", bound=type[Rule])


def caution(snapshot: Snapshot) -> str:
    if snapshot.failure(VERSION) or not (requested := cluster_version(snapshot).requested):
        return ""
    return (
        f"An update to {requested} has been requested, and starts by itself once nothing blocks it. "
        "This fix may start it. To withdraw the request first, run: oc adm upgrade --clear"
    )


def cautioned(cls: R) -> R:
    """For a rule that words its own offers: adds the caution to each of its fixes."""
    own_reads, own_decide = cls.reads, cls.decide

    def reads(rule: Rule, snapshot: Snapshot) -> Reads:
        yield from [VERSION] if snapshot.upgrade.version.release >= (4, 0) else []
        yield from own_reads(rule, snapshot)

    def decide(rule: Rule, snapshot: Snapshot) -> Iterator[Finding | Note]:
        warning = caution(snapshot)
        for found in own_decide(rule, snapshot):
            yield _with(found, warning) if warning and isinstance(found, Finding) else found

    cls.resources = (*cls.resources, VERSION)
    cls.reads, cls.decide = reads, decide  # type: ignore[method-assign, assignment]
    return cls


def _with(finding: Finding, warning: str) -> Finding:
    approvals = [replace(approval, caution=f"{approval.caution} {warning}".strip()) for approval in finding.approvals]
    evidence = [*finding.evidence, *[f"Caution: {warning}"] * bool(finding.changes)]
    return replace(finding, approvals=approvals, evidence=evidence)
