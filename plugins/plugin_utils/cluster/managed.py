"""Hosted clusters, ROSA, OSD and ARO: telling one, and giving its owner only fixes and remedies that work there.

`chores.py` has the words. Every fix passes `left_to_provider`, and every finding of a report passes `for_owner`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from ..base.objects import Json, dig, name_of
from ..base.paths import Collection
from ..model.decisions import WeighedFinding
from ..model.details import OnObject
from ..model.edits import REWRITER
from ..model.findings import Change, Command
from ..model.reads import Reads, Resource
from ..model.snapshot import Snapshot
from . import chores
from .chores import Chore
from .kinds.cluster_operators import OPERATORS
from .kinds.infrastructure import INFRASTRUCTURE, Infrastructure

T = TypeVar("T")
Provider = Literal["ROSA", "OSD", "ROSA or OSD", "ARO"]
BY_TAG: dict[str, Provider] = {"rosa": "ROSA", "osd": "OSD"}
CAUTIONS = {
    "machineconfiguration.openshift.io": "On ROSA and OSD only the group cluster-admins may change a pool.",
    "admissionregistration.k8s.io": "On ROSA and OSD, Red Hat's own webhook may refuse this change.",
}


def _is_red_hats(configuration: Json) -> bool | None:
    return name_of(configuration) == "sre-regular-user-validation" or None


# Listed, because the read-only role may not get one by name.
GUARD = Resource(
    "validatingwebhookconfigurations",
    tuple(f"/apis/admissionregistration.k8s.io/{v}/validatingwebhookconfigurations" for v in ("v1", "v1beta1")),
    keep=_is_red_hats,
)
READS: tuple[Resource[Any], ...] = (GUARD, INFRASTRUCTURE)
"""They tell all but ARO, which takes the ClusterOperators too."""


@dataclass(frozen=True)
class Service:
    """Who runs a part of the cluster for its owner. The empty one is an ordinary cluster's."""

    provider: Provider | None = None
    is_hosted: bool = False

    @property
    def is_dedicated(self) -> bool:
        return self.provider not in (None, "ARO")

    @property
    def how_to_start(self) -> str:
        """Empty where an update is requested in the cluster's own ClusterVersion."""
        return self.words_for([chores.START])

    def chore_among(self, candidates: Iterable[Chore]) -> Chore | None:
        return next((chore for chore in candidates if self.words_for([chore])), None)

    def words_for(self, candidates: Iterable[Chore]) -> str:
        return next(filter(None, map(self._words, candidates)), "")

    def _words(self, chore: Chore) -> str:
        if self.is_dedicated:
            return chore.dedicated or (chores.NOT_THE_CUSTOMERS if self.is_hosted and chore.hosted else "")
        return chore.aro if self.provider else chore.hosted if self.is_hosted else ""


def _seen(snapshot: Snapshot, resource: Resource[T]) -> list[T]:
    """A sign counts even where a gather may have only a part of the kind."""
    entry = snapshot.entry(resource)
    return [item for items in entry.items.values() for item in items] if entry else []


def reads(snapshot: Snapshot) -> Reads:
    yield from READS
    if snapshot.has(INFRASTRUCTURE) and all(found.platform == "Azure" for found in _seen(snapshot, INFRASTRUCTURE)):
        yield OPERATORS


def service_of(snapshot: Snapshot) -> Service:
    """By what the snapshot has. Where that shows nothing, the provider's own guards have the last word."""
    cluster = next(iter(_seen(snapshot, INFRASTRUCTURE)), Infrastructure())
    provider = BY_TAG.get(cluster.managed_as)
    if not provider and _seen(snapshot, GUARD):
        provider = "OSD" if cluster.platform == "GCP" else "ROSA" if cluster.is_hosted else "ROSA or OSD"
    if not provider and any(operator.name == "aro" for operator in _seen(snapshot, OPERATORS)):
        provider = "ARO"
    return Service(provider, cluster.is_hosted)


def is_red_hats(snapshot: Snapshot, namespace: str) -> bool:
    return service_of(snapshot).is_dedicated and bool(chores.SRE_NAMESPACES.fullmatch(namespace))


def _written(changes: list[Change]) -> Iterator[tuple[Collection, str]]:
    yield from ((Collection.at(d.collections[0]), d.name) for c in changes if isinstance(d := c.details, OnObject))


def left_to_provider(snapshot: Snapshot, changes: list[Change]) -> str:
    """What to do in place of changes that are refused or overwritten here. Empty if they are the owner's to make."""
    service = service_of(snapshot)
    candidates = [c for kind, name in _written(changes) for c in chores.of_write(kind.kind, name, kind.namespace)]
    if service.is_dedicated and any(dig(change.item, REWRITER) == "Hive" for change in changes):
        candidates.append(Chore(dedicated=f"Red Hat manages the object, through Hive. {chores.SUPPORT}"))
    if not (chore := service.chore_among(candidates)):
        return ""
    needed = f" What it takes: {'; '.join(change.description for change in changes)}." * (not chore.is_whole)
    return service.words_for([chore]) + needed


def caution(snapshot: Snapshot, changes: list[Change]) -> str:
    found = (CAUTIONS[kind.group] for kind, _ in _written(changes) if kind.group in CAUTIONS)
    return next(found, "") if service_of(snapshot).is_dedicated else ""


def can_run(service: Service, command: Command) -> bool:
    return not service.words_for(chores.of_command(command.arguments))


def for_owner(service: Service, finding: WeighedFinding) -> WeighedFinding:
    """Each command that cannot work here gives way to what does, and a remedy in words says where to follow it."""
    if service == Service() or finding.status == "waived" or finding.is_unread:
        return finding
    commands, said, met = [], [], []
    for command in finding.commands:
        if chore := service.chore_among(chores.of_command(command.arguments)):
            met.append(chore)
            said += [*_cure_in(command, chore), service.words_for([chore])]
        else:
            commands.append(command)
    has_fix = bool(finding.changes or finding.proposed)
    if not (has_fix or said) and (chore := service.chore_among(chores.of_rule(finding.rule))):
        met.append(chore)
        said.append(service.words_for([chore]))
    if chores.NODES in met:
        # It was to follow the drain and the reboot.
        commands = [command for command in commands if command.arguments[1:3] != ["adm", "uncordon"]]
    own = "" if not has_fix and any(chore.is_whole for chore in met) else finding.remedy
    added = (sentence for sentence in dict.fromkeys(said) if sentence not in own)
    return replace(finding, remedy=" ".join(filter(None, (own, *added))), commands=commands)


def _cure_in(command: Command, chore: Chore) -> list[str]:
    """Some purposes are the cure itself, as in `Allow the image's registry`. The others only lead up to the command."""
    is_cure = not (chore.is_whole or chore is chores.NODES or re.search(r"^To |\b[Rr]un\b", command.purpose))
    return [f"{command.purpose}."] * is_cure
