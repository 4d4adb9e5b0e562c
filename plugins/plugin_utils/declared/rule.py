"""A definition as a rule like any other."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, cast

from ..base.errors import UnreadError
from ..base.objects import Json
from ..base.versions import Upgrade, release_name
from ..cluster.kinds.cluster_version import VERSION
from ..cluster.kinds.infrastructure import INFRASTRUCTURE, Infrastructure
from ..cluster.kinds.nodes import NODES
from ..cluster.kinds.pools import POOLS
from ..cluster.rollout import progress
from ..cluster.rule_bases import Explained, Fixable
from ..model import edits, variables
from ..model.findings import Change, Finding, Note
from ..model.reads import Reads, Resource
from ..model.rule import SHARED_ROLE, Rollout, Rule, Settling
from ..model.snapshot import Snapshot
from ..model.variables import Variable, by_name
from .definition import Definition, Fix, Query
from .matcher import Judged, resource_of, wording

SETTLING_TIME = Variable(
    "remediation_rules_timeout",
    variables.seconds,
    120,
    "How long a fix of your own may take to show, where the rule's condition looks at the object's status",
    "rules",
    roles=(SHARED_ROLE,),
    type="int",
)
REBOOTING = ("machineconfigs", "kubeletconfigs", "containerruntimeconfigs", "performanceprofiles")
ANY_UPGRADE = Upgrade.from_json(["4.1", "4.1"])
IMPACTS = {
    "blocks_update": "Your own rule says that this fault blocks any update.",
    "blocks_minor_update": "Your own rule says that this fault blocks an update to the next minor release.",
    "stalls_update": "Your own rule says that this fault stalls an update.",
    "advice": "Your own rule reports this finding as advice.",
}


def rule_of(definition: Definition) -> Rule:
    queries, fix = filter(None, (definition, definition.only_with)), definition.fix
    declared = {
        **{name: getattr(definition, name) for name in ("id", "source", "effect", "until", "gate", "product")},
        "may_pass": definition.may_pass,
        "holds_drains": definition.holds_drains,
        "definition": definition,
        "targets": definition.targets,
        "file": definition.file,
        "since": definition.since or ((3, 1) if definition.file else Explained.since),
        "impact": definition.impact or IMPACTS[definition.effect],
        "resources": (
            *(resource_of(query, ANY_UPGRADE) for query in queries),
            *([INFRASTRUCTURE] if definition.platforms or definition.skip_hosted else ()),
            *(progress.READS if fix and fix.temporary else ()),
        ),
    }
    if not fix:
        return cast(Rule, type(definition.id, (Declared,), declared)())
    declared |= {
        "role": SHARED_ROLE,
        "rescues": fix.during_update,
        "rollout": _rollout(definition, fix),
        "writes": tuple(_writes(definition, fix)),
    }
    declared["fix"] = f"{fix.description}{', until `restore`' if fix.temporary else ''}."
    # A controller has to act before a status shows the fix.
    if any(re.search(r"item\W+status\b", condition) for condition in definition.when):
        declared["options"] = {**Fixable.options, **by_name(SETTLING_TIME)}
        declared["settling"] = Settling(SETTLING_TIME.name, ())
    return cast(Rule, type(definition.id, (Declared, Fixable), declared)())


def _rollout(rule: Definition, fix: Fix) -> Rollout:
    """The machine config operator makes a new configuration of these, whatever the rule's file says."""
    return fix.rollout or ("reboot" if rule.resource in REBOOTING else "")


def _writes(rule: Definition, fix: Fix) -> Iterator[str]:
    name, namespace = f"={rule.name}" * bool(rule.name), f"@{rule.namespace}" * bool(rule.namespace)
    if fix.set or fix.remove:
        yield f"get+patch:{rule.kind}{name}{namespace}"
    if fix.create:
        yield from (f"create:{rule.kind}{namespace}", f"get+delete:{rule.kind}{name}{namespace}")


@lru_cache(maxsize=256)
def _resource_of(rule: "Declared", of_only_with: bool, upgrade: Upgrade, time: str) -> Resource[Judged]:
    """A run asks for it often, and its key is a digest of the rule's whole definition."""
    query = (of_only_with and rule.definition.only_with) or rule.definition
    return resource_of(query, upgrade, is_users=bool(rule.file), time=time)


class Declared(Explained):
    definition: ClassVar[Definition]

    def looks_for(self) -> str:
        return self.definition.title or self.definition.summary

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return super().applies(upgrade, options) and upgrade.target.release >= (self.definition.target_since or (0, 0))

    def reads(self, snapshot: Snapshot) -> Reads:
        rule = self.definition
        if rule.platforms:
            yield INFRASTRUCTURE
        if not self._is_its_platform(snapshot):
            return
        yield from self._asking(snapshot, rule)
        if not self._suspects(snapshot):
            return
        yield from [INFRASTRUCTURE] * rule.skip_hosted
        if rule.only_with:
            yield from self._asking(snapshot, rule.only_with)
        if rule.fix and rule.fix.temporary and snapshot.upgrade.version.release >= (4, 0):
            yield from (VERSION, POOLS)
            yield from [NODES] * (not snapshot.failure(POOLS) and not snapshot.items(POOLS))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        rule = self.definition
        if not self._is_its_platform(snapshot):
            return
        if not (suspects := self._suspects(snapshot)):
            yield from self._if_nothing_is_there(snapshot, rule)
            return
        if rule.skip_hosted and _infrastructure(snapshot).is_hosted:
            return
        if rule.only_with:
            others = snapshot.items(self._resource(snapshot, rule.only_with))
            if not any(other.key and not other.error for other in others):
                yield from (self._undecided(snapshot, other, "only_with.when") for other in others if other.error)
                yield from self._if_nothing_is_there(snapshot, rule.only_with)
                return
        for judged in suspects:
            yield self._undecided(snapshot, judged, "when") if judged.error else self._found(snapshot, judged)

    def _resource(self, snapshot: Snapshot, query: Query) -> Resource[Judged]:
        return _resource_of(self, query is not self.definition, snapshot.upgrade, snapshot.time)

    def _asking(self, snapshot: Snapshot, query: Query) -> Reads:
        """Once the object that it names is found, it is no matter that a gather lacks others of the kind."""
        resource = self._resource(snapshot, query)
        is_read = snapshot.has(resource) and not snapshot.failure(resource)
        is_found = query.name and is_read and snapshot.items(resource)
        if not (is_found and (query.namespace or "" in snapshot.resources[resource.key].items)):
            yield resource

    def _is_its_platform(self, snapshot: Snapshot) -> bool:
        return not self.definition.platforms or _infrastructure(snapshot).platform in self.definition.platforms

    def _suspects(self, snapshot: Snapshot) -> list[Judged]:
        rule, upgrade = self.definition, snapshot.upgrade
        objects = snapshot.items(resource := self._resource(snapshot, rule))
        if rule.must_exist and not objects and snapshot.is_served(resource) and not snapshot.gap(resource):
            words = wording(rule, str(upgrade.version), str(upgrade.target), snapshot.time, _stub(rule))
            return [Judged(rule.key, wording=words)]
        return [judged for judged in objects if judged.key]

    def _if_nothing_is_there(self, snapshot: Snapshot, query: Query) -> Iterator[Finding | Note]:
        """A misspelt name must not pass for a healthy cluster."""
        resource = self._resource(snapshot, query)
        if not self.file or query.optional or snapshot.items(resource) or snapshot.gap(resource):
            return
        if snapshot.is_served(resource):
            parts = (("named", query.name), ("labelled", query.label_selector), ("in the namespace", query.namespace))
            which = "".join(f" {words} {value}" for words, value in parts if value)
            yield Note(f"The rule {self.id} had nothing to check: the cluster has no {query.kind}{which}.")
            return
        remedy = (
            f"Compare api_version, resource and namespace in {self.file} with what oc api-resources lists. "
            "If only some clusters have this resource, add optional: true to the rule."
        )
        summary = f"The cluster has no resource {query.resource} in {query.api_version}, so nothing was checked."
        evidence = [f"The API server does not serve {query.collection}."]
        yield Finding(object="cluster", summary=summary, evidence=evidence, remedy=remedy, status="unknown")

    def _undecided(self, snapshot: Snapshot, judged: Judged, key: str) -> Finding:
        remedy = "Check this object by hand."
        if self.file:
            remedy = f"Correct the key {key} in {self.file}. For a field that may be absent, use the filter default."
        summary = f"The rule cannot tell whether this object has the fault: its condition {judged.error}."
        # As with any failed read, a rule that could only have given advice then leaves the verdict alone.
        is_unread = self.cannot_block(snapshot.upgrade)
        return Finding(
            object=judged.key, summary=summary, remedy=remedy, status="unknown", waivable=True, is_unread=is_unread
        )

    def _found(self, snapshot: Snapshot, judged: Judged) -> Finding:
        rule, words = self.definition, judged.wording
        if not words:
            raise AssertionError("An object that has the fault was judged without its wording.")
        is_missing = not snapshot.one(self._resource(snapshot, rule)) if rule.must_exist else False
        fact = "has no such object." if is_missing else f"has this object, and this is true: {' and '.join(rule.when)}"
        evidence = words.evidence or [f"The resource {rule.kind} {' '.join(fact.split())}"]
        finding = Finding(
            object=judged.key, summary=words.summary, evidence=evidence, remedy=words.remedy, symptom_of=rule.symptom_of
        )
        if self.targets:
            # With no fix for each object, the cure is another release, and that is one thing to do.
            root = "" if rule.fix else f"the releases of {self.id}"
            finding = replace(self.by_exposure(finding, snapshot.upgrade), root=root)
        if not rule.fix:
            return finding
        if rule.fix.since and snapshot.upgrade.version.release < rule.fix.since:
            return _left(finding, f"The fix is offered once the cluster runs {release_name(rule.fix.since)}.")
        if is_missing:
            return self._offered(snapshot, finding, rule.fix, _creation(rule, rule.fix)) if rule.fix.create else finding
        return self._with_patch(snapshot, finding, rule.fix, judged) if rule.fix.set or rule.fix.remove else finding

    def _with_patch(self, snapshot: Snapshot, finding: Finding, fix: Fix, judged: Judged) -> Finding:
        if judged.exposes_secrets:
            why = "the fix replaces a field that holds an environment value or a credential, which a plan would show"
            return _left(finding, f"The fix is not offered, because {why}.")
        if not judged.target:
            return replace(
                finding, evidence=[*finding.evidence, "The object already has the values that the fix would set."]
            )
        values = {path: edits.ABSENT if value is None else value for path, value in judged.wanted}
        resource = self._resource(snapshot, self.definition)
        description = fix.description or _described(judged)
        change = edits.set_fields("fix", description, snapshot, resource, judged.target.editable, values, fix.temporary)
        if fix.despite_owner:
            change = replace(change, item=None)
        if fix.temporary:
            try:
                change = progress.until_upgraded(snapshot, change)
            except UnreadError:
                return _left(finding, "The fix is offered once the ClusterVersion and the pools can be read.")
        if (offered := self._offered(snapshot, finding, fix, change)).rewriter and self.file:
            anyway = "To have the object changed whoever owns it, add despite_owner: true to the fix."
            return replace(offered, evidence=[*offered.evidence, anyway])
        return offered

    def _offered(self, snapshot: Snapshot, finding: Finding, fix: Fix, change: Change) -> Finding:
        return cast(Fixable, self).offer(snapshot, finding, [change], fix.caution)


def _infrastructure(snapshot: Snapshot) -> Infrastructure:
    return snapshot.one(INFRASTRUCTURE) or Infrastructure()


def _left(finding: Finding, why: str) -> Finding:
    return replace(finding, remedy=f"{finding.remedy} {why}".strip(), left_to_user=True)


def _stub(rule: Definition) -> Json:
    metadata = {"name": rule.name} | ({"namespace": rule.namespace} if rule.namespace else {})
    return {"apiVersion": rule.api_version, "metadata": metadata}


def _creation(rule: Definition, fix: Fix) -> Change:
    content, stub = fix.create or {}, _stub(rule)
    body = content | stub | {"metadata": content.get("metadata", {}) | stub["metadata"]}
    return edits.create("fix", fix.description or f"Create the {body['kind']} {rule.key}", [rule.collection], body)


def _described(judged: Judged) -> str:
    steps = [
        f"remove {'.'.join(path)}" if value is None else f"set {'.'.join(path)} to {json.dumps(value)[:80]}"
        for path, value in judged.wanted
    ]
    return f"In {judged.key}, {' and '.join(steps)}"
