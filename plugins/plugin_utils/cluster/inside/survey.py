"""Asking one source after another about the nodes, each only about those of which too little is known so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...base.errors import Missing, UnreadError
from ...model import variables
from ...model.reads import Gathered, OfNodes, Reads, Resource
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name
from .. import monitoring_stack
from ..kinds.common import MACHINE_CONFIG_GROUP
from ..kinds.nodes import NODES, Node
from ..kinds.pods import PODS, Pod
from . import daemon_log, inspection, traces
from .facts import Facts, Inside

INSPECT = Variable(
    "remediation_inspect_nodes",
    variables.boolean,
    False,
    "[Run a read-only script on each node](rules/nodes.md#inspecting-the-nodes) of OpenShift 4, through its "
    "machine-config-daemon pod",
    "rules",
    roles=("assess", "upgrade"),
)
OPTIONS = by_name(INSPECT) | monitoring_stack.OPTION
DAEMON_PODS = PODS.only_in([daemon_log.NAMESPACE])
RESOURCES: tuple[Resource[Any], ...] = (NODES, PODS, traces.CONFIG_NODES, *monitoring_stack.RESOURCES)
PERMISSIONS = ("get:pods/log", f"get:machineconfigs.{MACHINE_CONFIG_GROUP}", *monitoring_stack.PERMISSIONS)
SCRIPT = "the inspection of the node"


def is_the_daemons(node: Node) -> bool:
    """RHEL and Windows workers are updated by other means, and so is a NodePool of a hosted cluster."""
    return "CoreOS" in node.os_image and "hypershift.openshift.io/nodePool" not in node.labels


class Survey:
    """`insides` is complete once `reads` has come to its end. Like a rule's, that looks at what it has yielded."""

    def __init__(self, snapshot: Snapshot, nodes: Iterable[Node]) -> None:
        self.snapshot = snapshot
        self.insides = {node.name: Inside(node) for node in nodes}
        self.is_inspected = False

    def reads(self, sources: Sequence[Source], is_enough: Callable[[Inside], bool]) -> Reads:
        if self.insides and self.snapshot.options.get(INSPECT.name):
            yield from self._inspect()
        for source in sources:
            if wanting := [inside for inside in self.insides.values() if not is_enough(inside)]:
                yield from source(self, wanting)

    def _inspect(self) -> Reads:
        """All nodes, whichever the rule is about, so that the rules share one run of the script."""
        snapshot = self.snapshot
        nodes = [node for node in snapshot.items(NODES) if is_the_daemons(node)]
        names = sorted({name for node in nodes if (name := node.machine_config.get("currentConfig"))})
        yield DAEMON_PODS
        yield from (wanted := list(map(inspection.rendered, names)))
        configs = [config for read in wanted if not snapshot.failure(read) for config in snapshot.items(read)]
        pods = daemon_log.daemons(snapshot.items(DAEMON_PODS))
        yield (script := inspection.script(_reachable(nodes, pods), configs))
        if not snapshot.is_served(script):
            return
        self.is_inspected = True
        self.take(script, SCRIPT, is_needed=True)
        for name, inside in self.insides.items():
            why = inside.facts.failure
            # A node that is being updated is expected to be away, and has a new inside when it is back.
            if name not in script.pods and not inside.node.is_updating:
                why = "it is not ready" if name in pods else f"it has no {daemon_log.DAEMON} pod"
            inside.missing = Missing(script.label, "inspection_failed", why) if why else inside.missing

    def take(self, read: OfNodes[Facts], origin: str, is_needed: bool = False) -> None:
        """Only the failure of a source that `is_needed` is held against a node."""
        for name, facts, missing in self.snapshot.items(read):
            if (inside := self.insides.get(name)) and facts:
                inside.learn(facts, origin)
            elif inside and is_needed:
                inside.missing = inside.missing or missing


Source = Callable[[Survey, list[Inside]], Reads]


def _reachable(nodes: Iterable[Node], pods: dict[str, Pod]) -> list[Pod]:
    """A request to a kubelet that does not report would only wait for its time-out."""
    return [pods[node.name] for node in nodes if node.name in pods and node.condition("Ready").status != "Unknown"]


def configurations(survey: Survey, wanting: list[Inside]) -> Reads:
    """Only an inspected node has anything to compare with one."""
    by_config: dict[str, list[Inside]] = {}
    for inside in (inside for inside in wanting if inside.facts.files is not None):
        by_config.setdefault(inside.node.machine_config.get("currentConfig", ""), []).append(inside)
    for name in filter(None, by_config):
        yield (read := inspection.rendered(name))
        missing = survey.snapshot.missing(read)
        expected = None if missing else survey.snapshot.one(read)
        for inside in by_config[name]:
            inside.expected, inside.missing = expected, inside.missing or missing


def labels(_: Survey, wanting: list[Inside]) -> Reads:
    for inside in wanting:
        inside.learn(traces.of_labels(inside.node), "the labels of Node Feature Discovery")
    yield from ()


def metrics(survey: Survey, wanting: list[Inside]) -> Reads:
    yield from monitoring_stack.RESOURCES
    yield (read := traces.metrics(survey.snapshot))
    measured = {} if survey.snapshot.failure(read) else survey.snapshot.one(read) or {}
    for inside in wanting:
        if facts := measured.get(inside.node.name):
            inside.learn(facts, "the metrics")


def needed_metrics(survey: Survey, wanting: list[Inside]) -> Reads:
    """For a rule that has no other source of what can block. No must-gather has metrics, so it does not lack them."""
    yield from metrics(survey, wanting)
    try:
        monitoring_stack.answer(survey.snapshot, traces.metrics(survey.snapshot))
    except UnreadError as error:
        if error.missing and error.missing.cause != "not_gathered":
            for inside in wanting:
                inside.missing = inside.missing or error.missing


def daemon_logs(survey: Survey, wanting: list[Inside]) -> Reads:
    yield DAEMON_PODS
    pods = daemon_log.daemons(survey.snapshot.items(DAEMON_PODS))
    if own := _reachable((inside.node for inside in wanting), pods):
        yield (read := daemon_log.heads(own))
        survey.take(read, "the log of the machine config daemon", is_needed=True)


def daemon_reports(survey: Survey, wanting: list[Inside]) -> Reads:
    """A MachineConfigNode is of interest only where something is going on."""
    for inside in wanting:
        inside.learn(traces.of_annotations(inside.node), "the node's annotations")
    is_busy = any(inside.node.is_updating or inside.facts.reports_drift for inside in wanting)
    if is_busy and survey.snapshot.upgrade.version.release >= traces.FIRST_WITH_CONFIG_NODES:
        yield (read := traces.CONFIG_NODES)
        for name, facts in () if survey.snapshot.failure(read) else survey.snapshot.items(read):
            if name in survey.insides:
                survey.insides[name].learn(facts, "the MachineConfigNode")


def finalizations(survey: Survey, wanting: list[Inside]) -> Reads:
    yield (read := traces.FINALIZATIONS)
    by_host = {host: facts for _, found, _ in survey.snapshot.items(read) for host, facts in (found or {}).items()}
    for inside in wanting:
        if facts := by_host.get(inside.node.name) or by_host.get(inside.node.name.partition(".")[0]):
            inside.learn(facts, "the journal in the must-gather")


def _gathered(files: Callable[[tuple[str, ...]], Gathered[Facts]]) -> Source:
    def source(survey: Survey, wanting: list[Inside]) -> Reads:
        yield (read := files(tuple(inside.node.name for inside in wanting)))
        survey.take(read, "the must-gather")

    return source


cpu_info, command_lines = _gathered(traces.cpu_info), _gathered(traces.command_lines)
kernel_logs, earlier_logs = _gathered(traces.kernel_logs), _gathered(traces.earlier_logs)
