"""A diagnosis cannot say beforehand what it will read: each answer decides the next question."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any, TypeVar

from ...base import excerpts
from ...base.objects import age
from ...base.redaction import EnvValue
from ...model.reads import Read, Resource
from ...model.snapshot import Snapshot
from ..kinds.events import EVENTS, Event
from ..kinds.nodes import NODES, Node
from ..kinds.pods import PODS, Pod, is_for_platform_pods
from ..kinds.workloads import WORKLOADS, Workload

T = TypeVar("T")
MOST_LOGS = 30


def _excerpt(text: str, argument: str) -> list[str]:
    environment, only = json.loads(argument)
    return excerpts.of_log(text, [EnvValue(*value) for value in environment], re.compile(only) if only else None)


class Inquiry:
    """Looks at a snapshot, and notes what that lacks. It is run again once that has been read.

    What cannot be read only ends the chain early, and is mentioned. A rule whose verdict rests on it calls `insist_on`.
    """

    def __init__(self, snapshot: Snapshot, excuses_new_pods: bool = True) -> None:
        self.snapshot = snapshot
        self.excuses_new_pods = excuses_new_pods
        """Whether a pod that crashes or finds no node gets a few minutes to settle."""
        self.wanted: list[Read[Any]] = []
        self._unseen: dict[str, Read[Any]] = {}
        self._logs: set[str] = set()
        self._quoted: set[str] = set()
        self._nodes: dict[str, Node] = {}
        self._pods_by_node: dict[str, list[Pod]] | None = None

    def look(self, read: Read[T]) -> list[T]:
        if not self.snapshot.has(read):
            self.wanted.append(read)
        elif self.snapshot.failure(read):
            self._unseen[read.label] = read
        else:
            return self.snapshot.items(read)
        return []

    def lacks(self, resource: Resource[Any]) -> bool:
        """Whether it is certain that there is no such object."""
        return not self.look(resource) and self.has_all_of(resource)

    def has_all_of(self, resource: Resource[Any]) -> bool:
        return self.snapshot.has(resource) and not self.snapshot.missing(resource)

    def unseen(self) -> list[Read[Any]]:
        """What could not be read since this was last asked."""
        reads, self._unseen = list(self._unseen.values()), {}
        return reads

    def insist_on(self, reads: Iterable[Read[Any]]) -> None:
        """Once all has been asked, raises UnreadError for one that failed. What a gather lacks is let pass."""
        if self.wanted:
            return
        for read in reads:
            if not self.snapshot.is_ungathered(read):
                self.snapshot.items(read)

    def age(self, timestamp: str) -> timedelta:
        return age(timestamp, self.snapshot.time)

    def node(self, name: str) -> Node | None:
        if not self._nodes:
            self._nodes = {node.name: node for node in self.look(NODES)}
        return self._nodes.get(name)

    def pods(self, namespaces: Iterable[str]) -> list[Pod]:
        return self.look(PODS.only_in(namespaces))

    def pods_on(self, node: str) -> list[Pod]:
        if self._pods_by_node is None:
            self._pods_by_node = {}
            for pod in self.look(PODS):
                self._pods_by_node.setdefault(pod.node, []).append(pod)
        return self._pods_by_node.get(node, [])

    def workloads(self, namespaces: Iterable[str]) -> list[Workload]:
        return [found for kind in WORKLOADS for found in self.look(kind.only_in(namespaces))]

    def events(self, namespace: str) -> Iterator[Event]:
        """The newest first."""
        yield from sorted(self.look(EVENTS.only_in([namespace])), key=lambda event: event.time, reverse=True)

    def log(self, pod: Pod, container: str, previous: bool = False, only: str = "") -> list[str]:
        """What tenants' containers print is theirs, and is never read."""
        log = pod.log(container, previous, _excerpt, json.dumps([pod.particulars.environment, only]))
        if not is_for_platform_pods(pod.namespace) or len(self._logs | {log.key}) > MOST_LOGS:
            return []
        self._logs.add(log.key)
        self._quoted.update(quoted := [line for lines in self.look(log) for line in lines])
        return quoted

    def from_logs(self, evidence: list[str]) -> list[str]:
        """The lines that have any part of a log which was read. A container's last message can repeat its log."""
        return [line for line in evidence if any(quoted in line for quoted in self._quoted)]
