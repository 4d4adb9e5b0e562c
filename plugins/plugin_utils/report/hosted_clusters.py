"""The hosted clusters of a management cluster. Their faults are only advice there, and still belong on the screen."""

from collections.abc import Iterator

from ..base.text import count, listing
from ..verdict.entries import ClusterEntry
from . import wording

RULES = ("hosted_update_stuck", "node_pool_stuck", "hosted_update_refused", "node_pool_skew")
"""The more pressing come first."""
SHOWN = 3


def in_short(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    """The management cluster's own blockers have the first claim on the room."""
    found = [f for rule in RULES for f in cluster.findings if f.rule == rule and f.status == "open"]
    shown = [] if cluster.blockers else found[:SHOWN]
    for finding in shown:
        yield "Hosted", f"{wording.about(finding.object, finding.summary)} {finding.instructions}".strip()
    if rest := found[len(shown) :]:
        names = listing(dict.fromkeys(finding.object for finding in rest), SHOWN)
        yield "Hosted", f"The report has {count(len(rest), 'more finding' if shown else 'finding')} on {names}."
