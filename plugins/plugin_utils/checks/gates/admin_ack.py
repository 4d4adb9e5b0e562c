"""A gate of this release waits for an administrator's acknowledgement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..toolkit import Condition, Finding, Fixable, Json, Note, Reads, Resource, Snapshot, first_line, text_map
from ..views import VERSION, ClusterVersion, Editable, cluster_version, editable_fields
from . import api_callers

KEY = re.compile(r"ack-(\d)\.(\d+)-[^-]")


@dataclass(frozen=True, kw_only=True)
class ConfigMap(Editable):
    data: dict[str, str]


def _config_map(item: Json) -> ConfigMap:
    return ConfigMap(**editable_fields(item, ("data",)), data=text_map(item.get("data")))


GATES, ACKS = (
    Resource(name, (f"/api/v1/namespaces/{namespace}/configmaps",), name, optional=True, keep=_config_map)
    for namespace, name in (("openshift-config-managed", "admin-gates"), ("openshift-config", "admin-acks"))
)


class AdminAck(Fixable):
    id = role = "admin_ack"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/risk/adminack/adminack.go"
    effect = "blocks_minor_update"
    impact = "The cluster refuses the next minor release until an administrator has acknowledged each gate."
    fix = "Acknowledges a gate that you approve by name. You cannot take that back once the update has begun."
    since = (4, 8)
    resources = (GATES, ACKS, VERSION, api_callers.COUNTS)
    writes = ("patch:configmaps=admin-acks@openshift-config",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (GATES, ACKS, VERSION)
        if any(map(_is_about_apis, _open_gates(snapshot))):
            yield api_callers.COUNTS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        upgrade = snapshot.upgrade
        for key, text in _open_gates(snapshot).items():
            finding = Finding(
                object=key, summary="This gate has not been acknowledged.", evidence=[first_line(text, 1000)]
            )
            if "route-config-not-supported" in key:
                finding = replace(finding, symptom_of=("route_certificate",))
            if not KEY.match(key) or not text:
                remedy = (
                    "You cannot acknowledge a malformed gate. "
                    "Repair the operator that wrote the gate to the ConfigMap admin-gates."
                )
                yield Finding(object=key, summary="This gate has a malformed name or an empty text.", remedy=remedy)
            elif _is_about_apis(key) and (objection := api_callers.objection_to_ack(snapshot)):
                yield replace(finding, remedy=f"The collection does not acknowledge this gate while {objection}.")
            elif not (acks := snapshot.one(ACKS)):
                remedy = (
                    "The ConfigMap openshift-config/admin-acks is missing. "
                    "Check the cluster version operator, which creates that ConfigMap."
                )
                yield replace(finding, remedy=remedy)
            else:
                caution = (
                    "You confirm that you have done what the gate asks. "
                    "You cannot take that back once the update begins."
                )
                description = f"Acknowledge {key}"
                yield self.offer_fields(
                    snapshot, finding, description, ACKS, acks, {("data", key): "true"}, caution, by_name=True
                )
        if not snapshot.one(GATES) and (refusal := _refusal(cluster_version(snapshot))):
            remedy = (
                "The gates could not be found. Look for them in the ConfigMap openshift-config-managed/admin-gates."
            )
            yield Finding(
                object="admin-gates",
                summary="The cluster asks for an acknowledgement.",
                evidence=refusal.as_evidence(),
                changes=[],
                remedy=remedy,
            )
        if len(upgrade.path) > 1:
            yield Note(
                "The gates of a release appear only once the cluster runs that release. "
                "Assess again before each update."
            )


def _is_about_apis(key: str) -> bool:
    return "api-removal" in key


def _open_gates(snapshot: Snapshot) -> dict[str, str]:
    def is_open(key: str, text: str) -> bool:
        if not (match := KEY.match(key)):
            return True
        is_acknowledged = (acks := snapshot.one(ACKS)) and acks.data.get(key) == "true"
        return (int(match[1]), int(match[2])) == snapshot.upgrade.start and not (text and is_acknowledged)

    gates = snapshot.one(GATES)
    return {key: text for key, text in gates.data.items() if is_open(key, text)} if gates else {}


def _refusal(version: ClusterVersion) -> Condition | None:
    found = map(version.condition, ("UpgradeableAdminAckRequired", "Upgradeable"))
    return next((one for one in found if one.is_false and "Admin" in f"{one.type} {one.reason}"), None)


RULE = AdminAck()
