"""The node selector that a namespace, or the cluster's default, adds to every pod."""

import shlex
from dataclasses import replace
from typing import Any

from ...base import selectors
from ...base.objects import Json, annotations_of, dig, name_of
from ...base.text import listing
from ...model import edits
from ...model.rule import Option
from ...model.snapshot import Snapshot
from ...model.variables import text
from .cause import Cause
from .placement import Placement
from .reading import KUBE_SELECTOR, NAMESPACES, PROJECT_SELECTOR, SCHEDULER

DEFAULT = "osm_default_node_selector"
COMPUTE = "node-role.kubernetes.io/compute=true"


def _selector(value: Any) -> str:
    selectors.parse(spelled := text(value).strip("\"'"))
    return spelled


OPTIONS = {DEFAULT: Option(_selector, "")}


def outside(selector: str, nodes: list[Json]) -> list[Json]:
    try:
        requirements = {"matchExpressions": selectors.parse(selector)}
    except ValueError:
        return []  # The controller ignores it too. Admission refuses the pods, and the event tells.
    return [node for node in nodes if not selectors.selects(requirements, node["labels"])]


class ProjectSelector:
    def __init__(self, snapshot: Snapshot, placement: Placement, refusal: str) -> None:
        self._snapshot, self._placement, self._refusal = snapshot, placement, refusal
        self._release = snapshot.upgrade.version.release
        self._namespace = name_of(placement.namespace)
        annotations = annotations_of(placement.namespace)
        # An empty annotation means no selector, and an absent one means the default.
        self._is_default = PROJECT_SELECTOR not in annotations
        self._kubernetes = annotations.get(KUBE_SELECTOR, "")
        self._text = self._default() if self._is_default else annotations[PROJECT_SELECTOR]
        self.excluded = outside(self._text, placement.bare)
        self.excluded += [node for node in outside(self._kubernetes, placement.bare) if node not in self.excluded]

    def _default(self) -> str:
        if self._release >= (4, 0):
            return str(dig(self._snapshot.one(SCHEDULER), "spec", "defaultNodeSelector", default=""))
        # On 3.x it is in the masters' configuration and not in the API, so it is known by what it does.
        placement = self._placement
        own = placement.daemon_set["nodeSelector"] or {}
        added = [f"{k}={v}" for pod in placement.pods[:1] for k, v in pod["nodeSelector"].items() if k not in own]
        if known := self._snapshot.options[DEFAULT] or ("" if self._kubernetes else ",".join(added)):
            return str(known)
        on_compute = len(placement.wanted) - len(outside(COMPUTE, placement.wanted))
        is_counted_so = not placement.pods and placement.daemon_set["desired"] == on_compute < len(placement.wanted)
        return COMPUTE if self._release > (3, 9) and is_counted_so and not self._refusal else ""

    def causes(self) -> list[Cause]:
        placement, causes = self._placement, []
        if excluded := outside(self._text, placement.bare):
            whose = "The cluster's default node selector" if self._is_default else "The project's node selector"
            summary = f"{whose}, {self._text}, keeps pods in {self._namespace} off nodes that they ask for."
            is_inferred = self._is_default and self._release < (4, 0) and not self._snapshot.options[DEFAULT]
            evidence = [f"The default is inferred from what the controller does. To state it, set {DEFAULT}."]
            cause = self._cleared(summary, self._is_harmless(self._text, excluded))
            causes.append(replace(cause, evidence=evidence) if is_inferred else cause)
        elif self._refusal == "selector" and self._is_default and not self._text and self._release < (4, 0):
            self.excluded = placement.bare
            summary = f"The cluster's default node selector conflicts with that of pods in {self._namespace}."
            causes.append(self._cleared(summary, is_advice=False))
        if excluded := outside(self._kubernetes, placement.bare):
            command = shlex.join(["oc", "annotate", "namespace", self._namespace, f"{KUBE_SELECTOR}=", "--overwrite"])
            summary = f"{KUBE_SELECTOR} keeps pods in {self._namespace} off nodes that they ask for."
            is_advice = self._is_harmless(self._kubernetes, excluded)
            causes.append(Cause(summary, f"If that is not meant, run: {command}", is_advice=is_advice))
        return causes

    def _is_harmless(self, selector: str, excluded: list[Json]) -> bool:
        """From 3.10 the controller leaves such nodes out. Before, it makes pods there that fail, over and over."""
        leaves_some = len(outside(selector, self._placement.wanted)) < len(self._placement.wanted)
        return leaves_some and self._release > (3, 9) and not self._placement.stuck_on(excluded)

    def warnings(self) -> list[Cause]:
        """The upgrade to 3.9 sets a default where there is none, and labels neither masters nor infra nodes for it."""
        crosses = self._release < (3, 9) <= self._snapshot.upgrade.target.release
        if not (crosses and self._is_default and not self._text and (left := outside(COMPUTE, self._placement.wanted))):
            return []
        summary = (
            f"Unless a default node selector is configured, the upgrade to 3.9 sets it to {COMPUTE}. "
            f"New pods in {self._namespace} then fail on masters and infra nodes."
        )
        evidence = [f"{self._placement.key} runs on nodes that lack the label: {listing(n['name'] for n in left)}"]
        return [replace(self._cleared(summary, is_advice=True), evidence=evidence)]

    def _cleared(self, summary: str, is_advice: bool) -> Cause:
        description = f"Set {PROJECT_SELECTOR} of namespace {self._namespace} to empty"
        values: dict[edits.Path, str] = {("metadata", "annotations", PROJECT_SELECTOR): ""}
        change = edits.set_fields(
            "selector", description, self._snapshot, NAMESPACES, self._placement.namespace, values
        )
        return Cause(
            summary,
            changes=[replace(change, shared_as=self._namespace)],
            consent_for=self._namespace,
            caution=f"Every pod in {self._namespace} may then run on any node that it tolerates, masters included.",
            is_advice=is_advice,
        )
