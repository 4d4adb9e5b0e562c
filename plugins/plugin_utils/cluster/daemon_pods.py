"""The pods that a drain leaves to their DaemonSet. Anyone can name one as an owner, so the drain looks it up."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..model.reads import Resource
from ..model.snapshot import Snapshot
from .kinds.daemon_sets import DAEMON_SETS, DaemonSet
from .kinds.pods import Pod


def reads(pods: Iterable[Pod]) -> Iterator[Resource[DaemonSet]]:
    if namespaces := {pod.namespace for pod in pods if pod.daemon_set}:
        yield DAEMON_SETS.only_in(namespaces)


def as_drained(snapshot: Snapshot, pods: list[Pod]) -> list[Pod]:
    """The same pods, without any claim to a DaemonSet that the drain does not honour."""
    existing = {found.key for read in reads(pods) for found in snapshot.items(read)}

    def is_honoured(pod: Pod) -> bool:
        # What a gather lacks may exist.
        return f"{pod.namespace}/{pod.daemon_set}" in existing or bool(
            pod.daemon_set and snapshot.gap(DAEMON_SETS.only_in([pod.namespace]))
        )

    def checked(pod: Pod) -> Pod:
        others = tuple(owner for owner in pod.owners if owner.kind != "DaemonSet")
        return pod if others == pod.owners or is_honoured(pod) else replace(pod, daemon_set="", owners=others)

    return list(map(checked, pods))
