"""The admin gates that the cluster has now, and those that it will get on a later release."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...base.objects import Json, text_map
from ...base.releases import AdminGate, Release, facts
from ...base.text import listing
from ...cluster.kinds import mirrors
from ...cluster.kinds.common import Editable, editable_fields
from ...cluster.kinds.infrastructure import INFRASTRUCTURE, is_hosted
from ...cluster.kinds.nodes import NODES
from ...model.findings import Finding
from ...model.reads import Resource
from ...model.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class ConfigMap(Editable):
    data: dict[str, str]


def _config_map(item: Json) -> ConfigMap:
    return ConfigMap(**editable_fields(item, ("data",)), data=text_map(item.get("data")))


GATES, ACKS = (
    Resource(name, (f"/api/v1/namespaces/{namespace}/configmaps",), name, optional=True, keep=_config_map)
    for namespace, name in (("openshift-config-managed", "admin-gates"), ("openshift-config", "admin-acks"))
)
READS: dict[str, tuple[Resource[Any], ...]] = {
    "arm64": (INFRASTRUCTURE, NODES),
    "mirrors": (INFRASTRUCTURE, *mirrors.MIRRORS),
}
"""By topic, what tells whether a cluster gets the gate."""
WORK = {
    "arm64": (
        "An arm64 node keeps the boot loader that it was installed with, and an old one may not start the next "
        "release. Check each node, and the boot images of new ones, by https://access.redhat.com/solutions/7119697."
    ),
    "mirrors": (
        "Copy the Sigstore signature of each release to every mirror of the release images, as a current oc-mirror "
        "does. Without it the nodes cannot pull the release, and the update stalls."
    ),
}
RELEASES_IN_SIGHT = 3
"""A gate beyond the target is worth telling of only if it is this near."""


def is_acknowledged(snapshot: Snapshot, name: str) -> bool:
    acks = snapshot.one(ACKS)
    return acks is not None and acks.data.get(name) == "true"


def work_for(name: str, release: Release) -> str:
    """What to do before acknowledging it, where the gate's own text says too little."""
    return next((WORK.get(gate.topic, "") for gate in facts(release).admin_gates if gate.name == name), "")


def ahead(snapshot: Snapshot) -> list[tuple[Release, AdminGate]]:
    """Those that some clusters get, by the release that raises them. Of the present release, the cluster knows best."""
    upgrade = snapshot.upgrade
    later = upgrade.outlook[1 : max(len(upgrade.path), RELEASES_IN_SIGHT)]
    return [(release, gate) for release in later for gate in facts(release).admin_gates if gate.topic != "own_rule"]


def foreseen(snapshot: Snapshot) -> Iterator[tuple[Release, Finding]]:
    """Each is advice if an acknowledgement is all that it takes."""
    for release, gate in ahead(snapshot):
        is_unread = any(map(snapshot.failure, READS.get(gate.topic, ())))
        is_later = snapshot.upgrade.is_later(release)
        if is_acknowledged(snapshot, gate.name) or (is_later and is_unread):
            continue
        if (found := _raised(snapshot, gate)) and not (is_later and found.effect == "advice"):
            yield release, replace(found, gate=release)


def _raised(snapshot: Snapshot, gate: AdminGate) -> Finding | None:
    if gate.topic == "apis":
        return Finding(object=gate.name, summary="Every cluster gets this gate about removed APIs.", effect="advice")
    # The machine config operator raises the others, and a hosted cluster has none.
    if is_hosted(snapshot):
        return None
    finding = Finding(object=gate.name, summary="", remedy=WORK[gate.topic])
    if gate.topic == "arm64":
        names = [node.name for node in snapshot.items(NODES) if node.architecture == "arm64"]
        summary = "The cluster will get this gate, because it has arm64 nodes."
        return replace(finding, summary=summary, evidence=[f"These are arm64: {listing(names)}."]) if names else None
    if not (sets := [rules for kind in mirrors.MIRRORS for rules in snapshot.items(kind)]):
        return None
    finding = replace(finding, summary="The cluster will get this gate, because it has mirror rules.")
    places = mirrors.mirrors_of([rule for rules in sets for rule in rules], mirrors.RELEASES)
    if own := [place for place in places if not mirrors.PROVIDERS_MIRROR.match(place)]:
        return replace(finding, evidence=[f"The release images are mirrored to {listing(own)}."])
    return replace(finding, remedy="", effect="advice")
