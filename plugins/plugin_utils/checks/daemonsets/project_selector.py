"""The node selector that a namespace, or the cluster's default, adds to every pod."""

from dataclasses import replace
from typing import Any

from ...base import selectors
from ...base.text import listing
from ...cluster.kinds.namespaces import KUBE_SELECTOR, NAMESPACES, PROJECT_SELECTOR, SCHEDULER
from ...cluster.kinds.nodes import Node
from ...model import edits
from ...model.findings import Command
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name, text
from .causes import Cause
from .wanted_nodes import Placement

DEFAULT = "osm_default_node_selector"
COMPUTE = "node-role.kubernetes.io/compute=true"


def _selector(value: Any) -> str:
    selectors.parse(selector := text(value).strip("\"'"))
    return selector


OPTIONS = by_name(
    Variable(
        DEFAULT,
        _selector,
        "",
        "A 3.x cluster's default node selector, as in openshift-ansible",
        if_unset="Inferred",
        type="str",
    )
)


def outside(selector: str, nodes: list[Node]) -> list[Node]:
    try:
        requirements = selectors.parse(selector)
    except ValueError:
        return []  # The controller ignores it too. Admission refuses the pods, and the event tells.
    return [node for node in nodes if not selectors.selects(requirements, node.labels)]


class ProjectSelector:
    def __init__(self, snapshot: Snapshot, placement: Placement, refusal: str) -> None:
        self._snapshot, self._placement, self._refusal = snapshot, placement, refusal
        self._release = snapshot.upgrade.version.release
        self._namespace, own = placement.namespace.name, placement.namespace.project_selector
        self._is_default = own is None
        self._kubernetes = placement.namespace.kube_selector
        self._text = self._default() if own is None else own
        both = (self._text, self._kubernetes)
        self.excluded = {node.name for selector in both for node in outside(selector, placement.without_pod)}

    def _default(self) -> str:
        if self._release >= (4, 0):
            return self._snapshot.one(SCHEDULER) or ""
        # On 3.x it is in the masters' configuration and not in the API, so it is known by what it does.
        placement = self._placement
        own = placement.daemon_set.constraints.node_selector
        added = [f"{k}={v}" for pod in placement.pods[:1] for k, v in pod.node_selector.items() if k not in own]
        if known := self._snapshot.options[DEFAULT] or ("" if self._kubernetes else ",".join(added)):
            return str(known)
        on_compute = len(placement.wanted) - len(outside(COMPUTE, placement.wanted))
        is_counted_so = not placement.pods and placement.daemon_set.desired_pods == on_compute < len(placement.wanted)
        return COMPUTE if self._release > (3, 9) and is_counted_so and not self._refusal else ""

    def causes(self) -> list[Cause]:
        placement, causes = self._placement, []
        if excluded := outside(self._text, placement.without_pod):
            whose = "The cluster's default node selector" if self._is_default else "The project's node selector"
            summary = f"{whose}, {self._text}, keeps pods in {self._namespace} off nodes that they ask for."
            is_inferred = self._is_default and self._release < (4, 0) and not self._snapshot.options[DEFAULT]
            evidence = [
                "The default node selector is inferred from what the controller does. "
                f"To state the selector yourself, set {DEFAULT}."
            ]
            cause = self._cleared(summary, self._is_harmless(self._text, excluded))
            causes.append(replace(cause, evidence=evidence) if is_inferred else cause)
        elif self._refusal == "selector" and self._is_default and not self._text and self._release < (4, 0):
            self.excluded = {node.name for node in placement.without_pod}
            summary = (
                f"The cluster's default node selector conflicts with the node selector of pods in {self._namespace}."
            )
            causes.append(self._cleared(summary, is_advice=False))
        if excluded := outside(self._kubernetes, placement.without_pod):
            command = Command.oc(
                "If you did not intend that restriction, run",
                "annotate namespace",
                self._namespace,
                f"{KUBE_SELECTOR}=",
                "--overwrite",
            )
            summary = f"The annotation {KUBE_SELECTOR} keeps pods in {self._namespace} off nodes that they ask for."
            is_advice = self._is_harmless(self._kubernetes, excluded)
            causes.append(Cause(summary, commands=[command], is_advice=is_advice))
        return causes

    def _is_harmless(self, selector: str, excluded: list[Node]) -> bool:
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
        evidence = [
            f"{self._placement.daemon_set.key} runs on these nodes, which lack that label: "
            f"{listing(n.name for n in left)}."
        ]
        return [replace(self._cleared(summary, is_advice=True), evidence=evidence)]

    def _cleared(self, summary: str, is_advice: bool) -> Cause:
        description = f"Set {PROJECT_SELECTOR} of namespace {self._namespace} to empty"
        values: dict[edits.Path, str] = {("metadata", "annotations", PROJECT_SELECTOR): ""}
        change = edits.set_fields(
            "selector", description, self._snapshot, NAMESPACES, self._placement.namespace.editable, values
        )
        return Cause(
            summary,
            changes=[replace(change, shared_as=self._namespace)],
            consent_for=self._namespace,
            caution=(
                f"Every pod in {self._namespace} may then run on any node whose taints it tolerates, including masters."
            ),
            is_advice=is_advice,
        )
