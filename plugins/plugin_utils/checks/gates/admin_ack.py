"""A gate of this release, or of one on the way, waits for an administrator's acknowledgement."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import (
    Command,
    Condition,
    Finding,
    Fixable,
    Note,
    Reads,
    Release,
    Snapshot,
    approvals,
    first_line,
    release_name,
)
from ..views import VERSION, ClusterVersion, cluster_version
from . import admin_gates, api_callers
from .admin_gates import ACKS, GATES

KEY = re.compile(r"ack-(\d)\.(\d+)-[^-]")


class AdminAck(Fixable):
    id = role = "admin_ack"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/risk/adminack/adminack.go"
    effect = "blocks_minor_update"
    impact = "The cluster refuses the next minor release until an administrator has acknowledged each gate."
    fix = "Acknowledges a gate that you approve by name. You cannot take that back once the update has begun."
    since = (4, 8)
    resources = (GATES, ACKS, VERSION, api_callers.COUNTS, *admin_gates.READS["arm64"], *admin_gates.READS["mirrors"])
    writes = ("patch:configmaps=admin-acks@openshift-config",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (GATES, ACKS, VERSION)
        if any(map(_is_about_apis, _open_gates(snapshot))):
            yield api_callers.COUNTS
        for _, gate in admin_gates.ahead(snapshot):
            yield from admin_gates.READS.get(gate.topic, ())

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        upgrade = snapshot.upgrade
        # What the ClusterVersion says counts even where the gates cannot be read.
        is_unseen = any(map(snapshot.failure, (GATES, ACKS))) or not snapshot.one(GATES)
        if is_unseen and (refusal := _refusal(cluster_version(snapshot))):
            where = ("admin-gates", "-n", "openshift-config-managed")
            yield Finding(
                object="admin-gates",
                summary="The cluster asks for an acknowledgement.",
                evidence=refusal.as_evidence(),
                remedy="The collection could not see the gates. Do what each gate asks, and acknowledge it.",
                commands=[Command.oc("To see the gates, run", "describe configmap", *where)],
            )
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
                    f"You cannot take that back once the update begins. {admin_gates.work_for(key, upgrade.start)}"
                ).strip()
                description = f"Acknowledge {key}"
                yield self.offer_fields(
                    snapshot, finding, description, ACKS, acks, {("data", key): "true"}, caution, by_name=True
                )
        for release, coming in admin_gates.foreseen(snapshot):
            yield _for_later(snapshot, release, coming)


def _for_later(snapshot: Snapshot, release: Release, coming: Finding) -> Finding | Note:
    """It can be acknowledged only on that release, so until then an approval is all that can settle it."""
    name, stop = coming.object, release_name(release)
    entry = approvals.entry(AdminAck.id, name)
    if snapshot.approved.names(entry) and not snapshot.upgrade.is_later(release):
        summary = f"The cluster will get this gate on {stop}, and you have approved its acknowledgement."
        fixes = ((release, f"Acknowledge {name}"),)
        return replace(coming, summary=summary, effect="advice", approved_as=name, later_fixes=fixes)
    if coming.effect == "advice":
        return Note(
            f"On {stop} the cluster gets an admin gate. To have it acknowledged, approve {entry}.", gate=release
        )
    return replace(coming, remedy=f"{coming.remedy} Then approve {entry}, to have the gate acknowledged on {stop}.")


def _is_about_apis(key: str) -> bool:
    return "api-removal" in key


def _open_gates(snapshot: Snapshot) -> dict[str, str]:
    def is_open(key: str, text: str) -> bool:
        if not (match := KEY.match(key)):
            return True
        is_acknowledged = admin_gates.is_acknowledged(snapshot, key)
        return (int(match[1]), int(match[2])) == snapshot.upgrade.start and not (text and is_acknowledged)

    gates = snapshot.one(GATES)
    return {key: text for key, text in gates.data.items() if is_open(key, text)} if gates else {}


def _refusal(version: ClusterVersion) -> Condition | None:
    found = map(version.condition, ("UpgradeableAdminAckRequired", "Upgradeable"))
    return next((one for one in found if one.is_false and "Admin" in f"{one.type} {one.reason}"), None)


RULE = AdminAck()
