"""Why a DaemonSet lacks pods: what its controller's events say was refused, and the command that answers each.

Only known parts of a message are repeated: the rest may quote the pod's environment.
"""

import json
import re
from dataclasses import dataclass, field
from fractions import Fraction

from ...base import quantities
from ...base.objects import Json, dig, namespace_of
from ...cluster.kinds.daemon_sets import DaemonSet
from ...model.findings import Change, Command
from ...model.reads import Resource, existence, warning_events
from ...model.snapshot import Snapshot
from .wanted_nodes import Placement


@dataclass(frozen=True)
class Cause:
    summary: str
    """Worded alike for every DaemonSet that it holds for, so that it is reported once."""
    remedy: str = ""
    commands: list[Command] = field(default_factory=list, kw_only=True)
    evidence: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    consent_for: str = ""
    """The object that the changes are made to, where they need approval."""
    caution: str = ""
    is_advice: bool = False
    may_pass: bool = False
    """The pods may yet come with nothing more done."""
    is_recent: bool = False
    """It is too early to tell a fault from a rollout, or from a node that is joining or being updated."""


NAME = r"[a-z0-9][a-z0-9.-]{0,252}"
AMOUNTS = r"[\w./=,-]{1,1000}"
KINDS = {
    "selector": r"conflicts with its (?:project|namespace) node label selector",
    "permission": r'User "system:serviceaccount:[\w-]+:daemon-?set-controller" cannot ',
    "scc": r"unable to validate against any security context constraint",
    "pod security": r'violates PodSecurity "(?P<level>baseline|restricted):',
    "account": r"error looking up service account",
    "quota": rf"[Ee]xceeded quota: (?P<quota>{NAME})(?:, requested: (?P<each>{AMOUNTS}), used: (?P<used>{AMOUNTS}),)?",
    "requests": rf"[Ff]ailed quota: (?P<quota>{NAME}): must specify (?P<unset>.{{0,2000}})",
}
STARTING_SIZES = {"cpu": "100m", "memory": "128Mi"}


@dataclass(frozen=True)
class Refusal:
    kind: str = ""
    """A key of KINDS, or else the event's reason."""
    daemon_set: tuple[str, str] = ("", "")
    """Its namespace and uid."""
    order: tuple[str, str] = ("", "")
    level: str = ""
    quota: str = ""
    each: str = ""
    used: str = ""
    unset: str = ""


def _refusal(event: Json) -> Refusal | None:
    about, reason = event.get("involvedObject") or {}, event.get("reason")
    if about.get("kind") != "DaemonSet" or reason not in ("FailedCreate", "FailedPlacement"):
        return None
    message = str(event.get("message"))[:8192]
    matches = ((kind, re.search(pattern, message)) for kind, pattern in KINDS.items())
    kind, match = next(((kind, match) for kind, match in matches if match), (reason, None))
    parts = match.groupdict("") if match else {}
    if "unset" in parts:
        parts["unset"] = ",".join(re.findall(r"\b(?:limits\.|requests\.)?(?:cpu|memory)\b", parts["unset"]))
    # Times have whole seconds only.
    order = str(event.get("lastTimestamp") or ""), str(dig(event, "metadata", "resourceVersion")).zfill(20)
    return Refusal(kind, (namespace_of(event), str(about.get("uid"))), order, **parts)


EVENTS = warning_events(_refusal)


def account_of(daemon_set: DaemonSet) -> Resource[bool]:
    namespace, name = daemon_set.namespace, daemon_set.account
    collection = f"/api/v1/namespaces/{namespace}/serviceaccounts"
    return Resource(f"service account {namespace}/{name}", (collection,), name, optional=True, keep=existence)


def latest_refusal(snapshot: Snapshot, daemon_set: DaemonSet) -> Refusal:
    own = [event for event in snapshot.items(EVENTS) if event.daemon_set == (daemon_set.namespace, daemon_set.uid)]
    return max(own, key=lambda event: event.order, default=Refusal())


def cause_of_refusal(snapshot: Snapshot, placement: Placement, pods_needed: int) -> Cause | None:
    """None where nothing was refused, or the refusal is for the role or the selector to explain."""
    daemon_set = placement.daemon_set
    refusal, namespace = latest_refusal(snapshot, daemon_set), daemon_set.namespace
    if daemon_set.has_empty_selector:
        edit = Command.oc("Set spec.selector", "edit", f"daemonset/{daemon_set.name}", "-n", namespace)
        return Cause("The controller ignores a DaemonSet whose selector is empty.", commands=[edit])
    if refusal.kind in ("", "account") and _lacks_its_account(snapshot, daemon_set, refusal):
        create = Command.oc("Create the service account", "create serviceaccount", daemon_set.account, "-n", namespace)
        return Cause(f"The service account {namespace}/{daemon_set.account} is missing.", commands=[create])
    match refusal.kind:
        case "scc":
            return _scc(daemon_set)
        case "pod security":
            return _pod_security(daemon_set, refusal.level)
        case "quota":
            return _quota(namespace, refusal, pods_needed)
        case "requests":
            return _requests(daemon_set, refusal)
        case "FailedPlacement":
            return Cause(
                "The nodes have no room for the DaemonSet's pods.",
                commands=[describing("Free the resource or host port that the DaemonSet's events name", daemon_set)],
            )
        case "FailedCreate":
            return Cause(
                "The API server refuses the DaemonSet's pods.",
                commands=[describing("Read the reason in the FailedCreate event", daemon_set)],
            )
    return None


def _lacks_its_account(snapshot: Snapshot, daemon_set: DaemonSet, refusal: Refusal) -> bool:
    """A default must-gather has no service accounts, so there the event's word stands."""
    read = account_of(daemon_set)
    return refusal.kind == "account" if snapshot.is_ungathered(read) else snapshot.one(read) is None


def describing(purpose: str, daemon_set: DaemonSet) -> Command:
    return Command.oc(purpose, "describe", f"daemonset/{daemon_set.name}", "-n", daemon_set.namespace)


def _scc(daemon_set: DaemonSet) -> Cause:
    namespace, name, scc = daemon_set.namespace, daemon_set.account, daemon_set.fitting_scc
    summary = f"No SCC that the service account {namespace}/{name} may use admits the DaemonSet's pods."
    if not scc:
        return Cause(
            summary,
            "Change the field that the FailedCreate event names, or grant an SCC that allows the field.",
            commands=[describing("To see the event, run", daemon_set)],
        )
    purpose = f"If everyone who can edit this namespace may be trusted with the SCC {scc}, run"
    return Cause(
        summary, commands=[Command.oc(purpose, "adm policy add-scc-to-user", scc, "-z", name, "-n", namespace)]
    )


def _pod_security(daemon_set: DaemonSet, level: str) -> Cause:
    namespace = daemon_set.namespace
    needed = (
        "baseline" if level == "restricted" and daemon_set.fitting_scc in ("", "anyuid", "nonroot") else "privileged"
    )
    labels = f"pod-security.kubernetes.io/enforce={needed}", "security.openshift.io/scc.podSecurityLabelSync=false"
    purpose = f"Or, if everyone who can edit this namespace may be trusted with the {needed} level, run"
    command = Command.oc(purpose, "label namespace", namespace, *labels, "--overwrite")
    return Cause(
        f"Pod Security's {level} level refuses the DaemonSet's pods in {namespace}.",
        "Make the pods comply.",
        commands=[command],
    )


def _quota(namespace: str, refusal: Refusal, pods_needed: int) -> Cause:
    each, used = _quantities(refusal.each), _quantities(refusal.used)
    hard = {
        resource: quantities.spelled(used[resource][0] + amount * pods_needed, unit)
        for resource, (amount, unit) in each.items()
        if resource in used
    }
    patch = json.dumps({"spec": {"hard": hard}}, separators=(",", ":"))
    verb, options = ("patch", ["--type=merge", "-p", patch]) if hard else ("edit", [])
    purpose = "Raise the ResourceQuota, or the ClusterResourceQuota of the same name"
    command = Command.oc(purpose, f"{verb} resourcequota", refusal.quota, "-n", namespace, *options)
    return Cause(f"The quota {namespace}/{refusal.quota} has no room for the DaemonSet's pods.", commands=[command])


def _quantities(listed: str) -> dict[str, tuple[Fraction, str]]:
    pairs = (entry.partition("=") for entry in listed.split(","))
    return {name: quantities.parse(text) for name, _, text in pairs if name and quantities.QUANTITY.fullmatch(text)}


def _requests(daemon_set: DaemonSet, refusal: Refusal) -> Cause:
    namespace = daemon_set.namespace
    sizes: dict[str, dict[str, str]] = {}
    for part, _, resource in (name.rpartition(".") for name in refusal.unset.split(",") if name):
        sizes.setdefault(part or "requests", {})[resource] = f"{resource}={STARTING_SIZES[resource]}"
    flags = [f"--{part}={','.join(values.values())}" for part, values in sizes.items()]
    purpose = "Set the requests or limits, and adjust these sizes to suit the DaemonSet"
    command = Command.oc(purpose, "set resources", f"daemonset/{daemon_set.name}", "-n", namespace, *flags)
    summary = f"The quota {namespace}/{refusal.quota} requires requests or limits that the DaemonSet's pods do not set."
    return Cause(summary, commands=[command])
