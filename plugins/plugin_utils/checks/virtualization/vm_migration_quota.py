"""A quota has no room for the second pod that a virtual machine needs while it migrates."""

import json
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...base import quantities
from ...cluster.kinds import quota_terms
from ...cluster.kinds.quota_terms import SPELLINGS, Cap
from ..drain import held_drains
from ..toolkit import Command, Explained, Finding, Json, Reads, Resource, Snapshot, dig, listing, name_of, namespace_of
from ..views import MACHINES, NODES, Machine

MIGRATING = ("LiveMigrate", "LiveMigrateIfPossible")


class Quota(NamedTuple):
    name: str
    namespace: str
    """A ClusterResourceQuota has none."""
    covered: list[str]
    caps: list[Cap]


class Launcher(NamedTuple):
    machine: str
    """Its uid."""
    node: str
    sizes: dict[str, int]


class Shortage(NamedTuple):
    machine: Machine
    quota: Quota
    cap: Cap
    needed: int
    lacking: int


def _quota(item: Json) -> Quota | None:
    namespace = namespace_of(item)
    covered = [namespace] if namespace else [str(e["namespace"]) for e in dig(item, "status", "namespaces", default=())]
    return None if quota_terms.is_scoped(item) else Quota(name_of(item), namespace, covered, quota_terms.caps_of(item))


def _launcher(item: Json) -> Launcher | None:
    owners = dig(item, "metadata", "ownerReferences", default=())
    uid = next((owner["uid"] for owner in owners if owner["kind"] == "VirtualMachineInstance"), None)
    if not uid or dig(item, "status", "phase") in ("Succeeded", "Failed"):
        return None
    sizes = sum(map(Counter, map(quota_terms.sizes_of, item["spec"]["containers"])), Counter({"pods": 1}))
    return Launcher(str(uid), str(item["spec"].get("nodeName") or ""), dict(sizes))


QUOTAS = Resource("resourcequotas", ("/api/v1/resourcequotas",), keep=_quota, usable_in_part=True)
CLUSTER_QUOTAS = Resource(
    "clusterresourcequotas", ("/apis/quota.openshift.io/v1/clusterresourcequotas",), optional=True, keep=_quota
)
LAUNCHERS = Resource("pods", ("/api/v1/pods",), keep=_launcher, large=True, usable_in_part=True)


class VmMigrationQuota(Explained):
    id = "vm_migration_quota"
    source = "https://github.com/kubevirt/kubevirt/issues/14957"
    effect = "stalls_update"
    holds_drains = True
    impact = "A node is not updated until its virtual machines have migrated, and the pool waits for that node."
    resources = (MACHINES, QUOTAS, CLUSTER_QUOTAS, LAUNCHERS, *held_drains.READS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield MACHINES
        if any(map(_migrates, snapshot.items(MACHINES))):
            yield from (QUOTAS, CLUSTER_QUOTAS)
            if limited := _limited(snapshot):
                yield from (LAUNCHERS.only_in(limited), *held_drains.READS)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not any(map(_migrates, snapshot.items(MACHINES))):
            return
        for namespace, (machines, quotas) in _limited(snapshot).items():
            undrained = {node.name for node in snapshot.items(NODES) if node.is_never_drained}
            drained = [machine for machine in machines if machine.node not in undrained]
            if shortages := [*_shortages(drained, quotas, snapshot.items(LAUNCHERS.only_in([namespace])))]:
                held: dict[str, list[str]] = {}
                for node, name in dict.fromkeys((found.machine.node, found.machine.name) for found in shortages):
                    held.setdefault(node, []).append(f"the virtual machine {name}")
                yield held_drains.placed(snapshot, _finding(namespace, shortages), held)


def _migrates(machine: Machine) -> bool:
    return machine.strategy in MIGRATING and machine.can_migrate and not machine.deleted


def _limited(snapshot: Snapshot) -> dict[str, tuple[list[Machine], list[Quota]]]:
    """By namespace, where it has both."""
    found: dict[str, tuple[list[Machine], list[Quota]]] = {}
    for machine in filter(_migrates, snapshot.items(MACHINES)):
        found.setdefault(machine.namespace, ([], []))[0].append(machine)
    for quota in (*snapshot.items(QUOTAS), *snapshot.items(CLUSTER_QUOTAS)):
        for namespace in filter(found.__contains__, quota.covered):
            found[namespace][1].append(quota)
    return {namespace: both for namespace, both in found.items() if both[1]}


def _shortages(machines: list[Machine], quotas: list[Quota], launchers: list[Launcher]) -> Iterator[Shortage]:
    sizes: dict[str, dict[str, int]] = {}
    # A migration that is under way gives its room back, so machines can take turns.
    freed: Counter[str] = Counter()
    for launcher in launchers:
        freed.update(launcher.sizes if launcher.machine in sizes else {})
        sizes[launcher.machine] = launcher.sizes
    for quota in quotas:
        for cap in quota.caps:
            key = SPELLINGS.get(cap.resource, cap.resource)
            for machine in machines:
                if (needed := sizes.get(machine.uid, {}).get(key, 0)) and needed > cap.room + freed[key]:
                    yield Shortage(machine, quota, cap, needed, needed - cap.room - freed[key])


def _finding(namespace: str, shortages: list[Shortage]) -> Finding:
    worst = {(s.quota.namespace, s.quota.name, s.cap.resource): s for s in sorted(shortages, key=lambda s: s.lacking)}
    by_quota: dict[tuple[str, str], dict[str, str]] = {}
    evidence = [f"These virtual machines cannot migrate: {listing(sorted({s.machine.name for s in shortages}), 5)}."]
    for machine, quota, cap, needed, lacking in worst.values():
        by_quota.setdefault((quota.namespace, quota.name), {})[cap.resource] = _raised(cap, lacking)
        evidence.append(
            f"The quota {quota.name} allows {cap.hard} of {cap.resource} and {cap.used} are in use, but the second pod "
            f"of {machine.name} needs {quantities.in_words(cap.resource.rpartition('.')[2], needed)}."
        )
    names = listing(name for _, name in by_quota)
    return Finding(
        object=namespace,
        summary=f"The quota {names} has no room for the second pod that a virtual machine needs while it migrates.",
        evidence=evidence,
        remedy="Raise the quota until the update is over, or stop other workloads in the namespace to make room.",
        namespaces=(namespace,),
        commands=[_raising(*quota, hard) for quota, hard in by_quota.items()],
    )


def _raised(cap: Cap, lacking: int) -> str:
    """In the unit in which the quota is written."""
    value, suffix = quantities.parse(cap.hard)
    return quantities.spelled(value + Fraction(lacking, 1000 if cap.resource.endswith("cpu") else 1), suffix)


def _raising(namespace: str, name: str, hard: dict[str, str]) -> Command:
    spec = {"hard": hard} if namespace else {"quota": {"hard": hard}}
    kind, where = ("resourcequota", ("-n", namespace)) if namespace else ("clusterresourcequota", ())
    patch = json.dumps({"spec": spec}, separators=(",", ":"))
    return Command.oc(
        "To make room for one migration at a time, run", f"patch {kind}", name, *where, "--type=merge", "-p", patch
    )


RULE = VmMigrationQuota()
