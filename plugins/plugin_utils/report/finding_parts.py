"""The parts of a finding, in one list for all formats.

A part that is added to `PARTS` appears in HTML, Markdown, JUnit and the full summary. The short summary has no room for
it, and a team's page shows only what has been checked for other teams' names.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..base.text import listing
from ..verdict.entries import ClusterEntry, FindingEntry
from . import wording


@dataclass(frozen=True)
class Line:
    label: str
    """Empty where it goes on from the line before."""
    text: str
    command: str | None = None
    caution: str = ""
    diff: Sequence[str] = ()
    back_out: str = ""


def _found(finding: FindingEntry, _: ClusterEntry) -> Iterator[Line]:
    yield Line("Found", finding.summary + (f" It {wording.effect(finding)}." if finding.hop else ""))


def _to_do(finding: FindingEntry, _: ClusterEntry) -> Iterator[Line]:
    for index, step in enumerate(wording.to_do(finding)):
        yield Line("" if index else "To do", step.text, step.command)


def _changes(finding: FindingEntry, cluster: ClusterEntry) -> Iterator[Line]:
    labels = wording.change_labels(cluster)
    for made in finding.changes:
        yield Line(labels[made.status], wording.change(made), diff=wording.diff(made), back_out=made.back_out)


PARTS: dict[str, Callable[[FindingEntry, ClusterEntry], Iterable[Line]]] = {
    "found": _found,
    "why": lambda finding, _: [Line("Why", finding.impact)],
    "evidence": lambda finding, _: [Line("Evidence", line) for line in finding.evidence],
    "to_do": _to_do,
    "changes": _changes,
    "cautions": lambda finding, _: [Line("Caution", caution) for caution in finding.cautions],
    "approvals": lambda finding, _: [Line("Approve", a.entry, caution=a.caution) for a in finding.approvals],
    "command": lambda finding, _: [Line("Command", "", finding.command)] if finding.command else [],
    "owners": lambda finding, _: [Line("Owners", listing(finding.owners))] if finding.owners else [],
    "first_seen": lambda finding, _: [Line("First seen", finding.first_seen)] if finding.first_seen else [],
    "links": lambda finding, _: [Line(label, url) for label, url in wording.links(finding)],
}
FACTS_FIRST = ("found", "why", "evidence", "cautions", "approvals", "owners", "first_seen")
"""For a format in which a command breaks a list."""


def names(first: Sequence[str] = (), without: Collection[str] = ()) -> list[str]:
    """A format names only the parts that it moves forward or leaves out."""
    return [name for name in dict.fromkeys([*first, *PARTS]) if name not in without]


def of(
    finding: FindingEntry, cluster: ClusterEntry, first: Sequence[str] = (), without: Collection[str] = ()
) -> Iterator[tuple[str, list[Line]]]:
    """Those that the finding has, by name."""
    return ((name, lines) for name in names(first, without) if (lines := list(PARTS[name](finding, cluster))))
