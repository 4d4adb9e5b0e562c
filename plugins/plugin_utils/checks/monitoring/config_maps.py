"""The two ConfigMaps of the monitoring operator, and the base of the rules that judge them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, cast, get_args

import yaml

from ...base import yaml_parser
from ...base.objects import Json, dig
from ...base.text import listing
from ...base.versions import Release, Upgrade, release_name
from ...cluster import offers
from ...cluster.kinds.common import Editable, editable_fields
from ...cluster.rule_bases import Explained, Fixable
from ...model import edits
from ...model.details import Splice, digest_of_value
from ...model.findings import Command, Finding
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot
from . import config_keys, yaml_text
from .config_faults import FIRST_STRICT, Fault, Topic, faults_in, splices_for

TEXT = ("data", "config.yaml")
CLUSTER = ("openshift-monitoring", "cluster-monitoring-config")
USER_WORKLOAD = ("openshift-user-workload-monitoring", "user-workload-monitoring-config")
WRITES = tuple(f"get+patch:configmaps={name}@{namespace}" for namespace, name in (CLUSTER, USER_WORKLOAD))
SOURCE = "https://github.com/openshift/cluster-monitoring-operator/blob/release-{}/pkg/manifests/config.go"


@dataclass(frozen=True, kw_only=True)
class Configuration(Editable):
    """Without its text, which can hold tokens and passwords."""

    faults: tuple[Fault, ...] = ()
    splices: dict[str, list[Splice]]
    """By topic."""
    digest: str = ""
    enables_user_workload: bool = False
    error: str = ""


def _configuration(release: Release, item: Json) -> Configuration:
    text = str(dig(item, *TEXT, default=""))
    keys = config_keys.known_in(release, for_user_workload=item["metadata"]["name"] != CLUSTER[1])
    try:
        faults = faults_in(text, keys, release)
    except yaml.YAMLError as error:
        # The parser's own message quotes the text.
        where = f" at {place}" if (place := yaml_parser.place(error)) else ""
        return Configuration(**editable_fields(item), splices={}, error=f"config.yaml does not parse as YAML{where}.")
    root = yaml_text.parsed(text)
    pairs = root.value if isinstance(root, yaml.MappingNode) else ()
    switches = {k.value.lower(): v.value.lower() for k, v in pairs if k.id == v.id == "scalar"}
    return Configuration(
        **editable_fields(item),
        faults=tuple(faults),
        splices={topic: splices_for(topic, text, keys, release) for topic in get_args(Topic) if faults},
        digest=digest_of_value(text),
        enables_user_workload=switches.get("enableuserworkload") in ("true", "yes", "y", "on"),
    )


def _config_map(place: tuple[str, str], release: Release) -> Resource[Configuration]:
    collection = f"/api/v1/namespaces/{place[0]}/configmaps"
    keep = partial(_configuration, release)
    return Resource(f"the ConfigMap {'/'.join(place)}", (collection,), place[1], optional=True, keep=keep)


def _in_use(snapshot: Snapshot) -> Iterator[Resource[Configuration]]:
    yield (cluster := _config_map(CLUSTER, snapshot.upgrade.start))
    if (found := snapshot.one(cluster)) and found.enables_user_workload:
        yield _config_map(USER_WORKLOAD, snapshot.upgrade.start)


class MonitoringRule(Explained):
    since = (4, 12)
    effect = "blocks_minor_update"
    resources = (_config_map(CLUSTER, FIRST_STRICT), _config_map(USER_WORKLOAD, FIRST_STRICT))
    topic: ClassVar[Topic]
    first_gate: ClassVar[Release]
    is_fatal_later: ClassVar[bool] = True
    """Otherwise each later release only refuses the next one."""
    summary: ClassVar[str]
    advice: ClassVar[str] = ""

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return upgrade.is_later(self.first_gate)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from _in_use(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for resource in _in_use(snapshot):
            if not (found := snapshot.one(resource)):
                continue
            if faults := [fault for fault in found.faults if fault.topic == self.topic]:
                yield self._found(snapshot, resource, found, faults)
            elif found.error and self.topic == "config":
                summary = "The config.yaml in this ConfigMap could not be checked."
                gate = FIRST_STRICT if snapshot.upgrade.is_later(FIRST_STRICT) else None
                yield Finding(
                    object=found.key,
                    summary=summary,
                    evidence=[found.error],
                    changes=[],
                    commands=[_editing("Correct the syntax", found)],
                    status="unknown",
                    gate=gate,
                    waivable=True,
                )

    def _found(
        self, snapshot: Snapshot, resource: Resource[Configuration], found: Configuration, faults: list[Fault]
    ) -> Finding:
        gate = min(fault.gate for fault in faults)
        summary = self.summary.format(release_name(max(snapshot.upgrade.start, snapshot.upgrade.after(gate))))
        finding = Finding(
            object=found.key, summary=summary, evidence=[fault.evidence for fault in faults], remedy=self.advice
        )
        # Past the gate, the operator stops at the fault, whatever the target.
        is_past = snapshot.upgrade.start > gate and self.is_fatal_later
        finding = (
            replace(finding, effect="stalls_update")
            if is_past
            else replace(finding, gate=max(gate, snapshot.upgrade.start))
        )
        splices = found.splices[self.topic]
        everything = f"In config.yaml, {listing(fault.cure for fault in faults)}"
        whole = edits.rewrite(everything, snapshot, resource, found.editable, TEXT, found.digest, splices)
        if (owned := offers.left_to_owner(snapshot, finding, [whole])).rewriter:
            return owned
        finding = replace(finding, appliers=owned.appliers)
        cured = [fault for fault in faults if splices and fault.splice]
        if rest := [fault.cure for fault in faults if fault not in cured]:
            steps = f"In config.yaml, {listing(rest)}. {self.advice}"
            commands = [_editing("To edit the ConfigMap, run", found)]
            finding = replace(finding, remedy=" ".join(steps.split()), commands=commands, left_to_user=not cured)
        if not cured:
            return finding
        description = f"In config.yaml, {listing(fault.cure for fault in cured)}"
        change = replace(
            edits.rewrite(description, snapshot, resource, found.editable, TEXT, found.digest, splices),
            before={path: value for fault in cured for path, value in fault.before.items()},
            after={path: value for fault in cured for path, value in fault.after.items()},
        )
        needs_v2 = "Each of these Alertmanagers must be version 0.16 or later, or it stops receiving alerts."
        return cast(Fixable, self).offer(snapshot, finding, [change], needs_v2 * ("v2" in change.after.values()))


def _editing(purpose: str, found: Configuration) -> Command:
    return Command.oc(purpose, "edit configmap", found.name, "-n", found.namespace)
