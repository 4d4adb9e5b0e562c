"""What a report says of the changes that are left to Git."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.text import listing
from ..verdict.entries import ClusterEntry, GitChange, NextStep

STATES = {
    "to_commit": "To commit",
    "waiting": "Not on the cluster",
    "arrived": "On the cluster",
    "take_out": "To take out",
    "taken_out": "Taken out",
}
MOST_STEPS = 3


def _what(change: GitChange) -> str:
    return f"the component {change.path}" if change.path else f"the change to {change.object} ({change.description})"


def _where(change: GitChange) -> str:
    """The repository is in no finding, because a tenant's label must not put another team's on the tenant's page."""
    origin = ", ".join(f"{label} {text}" for label, text in change.origin.items() if label != "policy")
    return f"{change.applier} ({origin})" if origin else change.applier


def rows(cluster: ClusterEntry) -> list[list[str]]:
    return [
        [
            f"{change.object}: {change.description}" + " (temporary)" * change.temporary,
            STATES[change.status],
            _where(change),
            change.path or "None",
        ]
        for change in cluster.gitops
    ]


def remarks(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    for change in cluster.gitops:
        if change.status == "arrived":
            keep = " It is temporary: keep it until the update is over." * change.temporary
            yield "Git", f"The cluster has {_what(change)}.{keep}"
        elif change.status == "taken_out":
            yield "Git", f"The cluster no longer has {_what(change)}, which was temporary."


def steps(cluster: ClusterEntry) -> Iterator[NextStep]:
    due = [change for change in cluster.gitops if change.status == "take_out"]
    for change in due[:MOST_STEPS]:
        when = "The control plane is updated. When you are ready," if change.on_removal else "The update is over, so"
        text = f"{when} take {_what(change)} out of {_where(change)}. {change.on_removal}"
        yield NextStep(text.strip())
    if rest := due[MOST_STEPS:]:
        yield NextStep(f"Take these out of Git too. The report has them all: {listing(map(_what, rest), 3)}.")
    wanted = [change for change in cluster.gitops if change.blocking and change.path]
    for change in wanted[:MOST_STEPS]:
        yield NextStep(f"{change.description}: read the header of {change.path}, and commit it for {_where(change)}.")
    if rest := wanted[MOST_STEPS:]:
        yield NextStep(f"The report has {len(rest)} more to commit, under Changes in Git.")
