"""Plans, described in docs/plans.md. A plan only narrows what the rules may do: no write is ever taken from it."""

import hashlib
import json
from typing import Any

from ..base.errors import PlanError
from ..base.names import escaped_pattern
from ..base.objects import Json
from ..base.text import now
from ..base.versions import Upgrade, Version

PLAN = "remediation_plan"
FORMAT = 1
CLUSTER_FIELDS = ("name", "id", "server", "version", "target_version")
ACTING_FIELDS = ("step", "action", "node", "details")
AGAIN = "Run assess again, and have the new plan reviewed."


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def for_cluster(cluster: Json, decisions: list[Json]) -> Json:
    changes = [
        {"rule": finding["rule"], "object": finding["object"]}
        | {key: change[key] for key in ("description", "before", "after", "temporary", *ACTING_FIELDS)}
        for decision in decisions
        for finding in decision["findings"]
        for change in finding["changes"]
    ]
    signed = [{**change, "digest": digest(change)} for change in changes]
    approvals = [escaped_pattern(entry) for entry in cluster["approved"]]
    return {**{key: cluster[key] for key in CLUSTER_FIELDS}, "approvals": approvals, "changes": signed}


def document(clusters: list[Json]) -> Json:
    return {"format": FORMAT, "time": now(), "clusters": clusters}


def id_of(plan: Json) -> str:
    return digest(plan["clusters"])


def part_for(plan: Json, name: str, cluster_id: str, upgrade: Upgrade, target: Version | None) -> Json:
    """The plan's part for this cluster. `target` is the one that the user gave, if any."""
    parts = [part for part in plan["clusters"] if cluster_id and part["id"].lower() == cluster_id.lower()]
    if not parts:
        others = ", ".join(f"{part['name']} ({part['id']})" for part in plan["clusters"][:5]) or "no cluster"
        raise PlanError(f"{PLAN} is for another cluster. This one's id is {cluster_id}, and it is for {others}.")
    part: Json = next((part for part in parts if part["name"] == name), parts[0])
    if part["version"] != str(upgrade.version):
        raise PlanError(f"{PLAN} was made at {part['version']}, and the cluster now runs {upgrade.version}. {AGAIN}")
    if target and str(target) != part["target_version"]:
        raise PlanError(f"{PLAN} is for the target {part['target_version']}, and not for {target}.")
    return part


def _act(rule: str, subject: str, change: Json) -> str:
    return digest([rule, subject, *(change[key] for key in ACTING_FIELDS)])


def allowance(plan: Json, part: Json) -> Json:
    """What a run keeps of it, as its option `remediation_plan`."""
    acts: dict[str, dict[str, list[str]]] = {}
    for change in part["changes"]:
        rule, subject = change["rule"], change["object"]
        acts.setdefault(rule, {}).setdefault(subject, []).append(_act(rule, subject, change))
    return {"id": id_of(plan), "acts": acts}


def unplanned(allowed: Json, finding: Json, follow_ups: tuple[str, ...]) -> list[Json]:
    rule, subject = finding["rule"], finding["object"]
    acts = allowed["acts"].get(rule, {}).get(subject, ())
    return [
        change
        for change in finding["changes"]
        if not (acts and change["step"] in follow_ups) and _act(rule, subject, change) not in acts
    ]
