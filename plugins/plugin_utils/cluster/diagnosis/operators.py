"""Which operators are failing, refuse an update or hold it up, and why."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...base.conditions import Condition
from ...base.objects import is_payload
from ..kinds.cluster_operators import OPERATORS, Operator
from ..kinds.cluster_version import ClusterVersion, cluster_version
from ..kinds.nodes import NODES
from ..kinds.pods import Pod
from ..kinds.pools import POOLS
from . import clues, conditions, known_errors, nodes, pools, workloads
from .inquiry import Inquiry
from .trace import Scene, Trace, likeliest, words_of
from .workloads import VERSION_NAMESPACE

# The cluster version operator's own patience with an operator that has not reported the new version.
PATIENCE, PATIENCE_WITH_POOLS = timedelta(minutes=30), timedelta(minutes=90)
LONGEST_CONTROL_PLANE = timedelta(minutes=120) + PATIENCE_WITH_POOLS
RECENT = timedelta(minutes=10)
MACHINE_CONFIG = "machine-config"
CONTROL_PLANE_ROLES = {"node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"}
AWAITED = re.compile(
    r"(?i)(?:waiting (?:up to \d+ minutes )?on|operators?:?) (?!\S+ (?:cannot|should not) be up)([a-z0-9, -]+)"
)
LOGGED_ERROR = r'^E\d{4} |\bERROR\b|level=error|"level":"error"'
KLOG_HEAD = re.compile(r"^E\d{4} [\d:.]+ +\d+ ")
# Many operators list these, and run nothing in them.
SHARED_NAMESPACES = {"openshift", "openshift-config", "openshift-config-managed", "kube-system", "default"}
BY_REASON = {
    "ImagePruner": ("image_pruner",),
    "MasterNodesReady": ("node_not_ready",),
    "RequiredPoolsFailed": ("pool_degraded", "pool_paused"),
    "AdmissionWebhook": ("webhook_unreachable",),
}
# Where none of its own pods is failing: what else it may be waiting for, by the words in which it complains.
BY_WORDS = {
    r"(?i)route.{0,200}(?:not (?:yet )?(?:available|admitted)|failed to GET|50[23]|refused|timeout)": (
        "operator_degraded:ingress"
    ),
    r"lookup \S+ on 172\.30\.0\.10": "operator_degraded:dns",
    r"unable to handle the request \([^)]*\.openshift\.io": "operator_degraded:openshift-apiserver",
    r"(?i)replicas (?:are )?(?:un)?available|unavailable replicas|awaiting \d+ nodes": "webhook_unreachable",
}
# By operator: the rules that foresee a stall of it. If one has a finding, it explains an error that is not known.
FORESEEN = {
    "authentication": ("identity_provider_name",),
    "cloud-controller-manager": ("aws_cloud_conf",),
    "cluster-autoscaler": ("machineset_labels",),
    "console": ("console_plugin_missing",),
    "ingress": ("gateway_api_crds", "ingress_certificate", "route_certificate"),
    "machine-config": ("control_plane_label", "runtime_config_finalizer", "wasm_extension"),
    "network": ("whereabouts_shim", "ovn_cluster_networks", "ovn_transit_subnet", "ipsec_paused_pool"),
    "storage": ("vsphere_csi_driver",),
}


def namespaces_of(operator: Operator) -> list[str]:
    related = {entry.name if entry.resource == "namespaces" else entry.namespace for entry in operator.related}
    # An operator that has never run has listed none, and some leave their own out.
    stem = f"openshift-{operator.name.removeprefix('openshift-')}"
    usual = {stem, f"{stem}-operator", *(nodes.NETWORK_NAMESPACES if operator.name == "network" else ())}
    return sorted((related | {name for name in usual if is_payload(name) or not related}) - SHARED_NAMESPACES - {""})


def faults_of(inquiry: Inquiry, operator: Operator) -> dict[str, Condition]:
    available, degraded = operator.condition("Available"), operator.condition("Degraded")
    # An update makes a new operator's object well before it starts the operator.
    is_down = not available.is_true and bool(available or not inquiry.snapshot.upgrade.in_progress)
    return ({"unavailable": available} if is_down else {}) | ({"degraded": degraded} if degraded.is_true else {})


def awaited(inquiry: Inquiry) -> list[Operator]:
    """Those that the update in progress waits for."""
    version, operators = cluster_version(inquiry.snapshot), inquiry.snapshot.items(OPERATORS)
    if not inquiry.snapshot.upgrade.in_progress:
        return []
    messages = " ".join(version.condition(kind).message for kind in ("Progressing", "Failing"))
    words = words_of(AWAITED.findall(messages))
    target = version.history[0].version if version.history else ""
    # The names vanish from the message at each retry.
    rolling = [op for op in operators if op.version != target and op.condition("Progressing").is_true]
    return [operator for operator in operators if operator.name in words] or rolling


def late(inquiry: Inquiry) -> list[Operator]:
    """Those that are worth a look, of the awaited ones that do not call themselves failing."""
    is_old = inquiry.age(started(cluster_version(inquiry.snapshot))) > PATIENCE
    quiet = (operator for operator in awaited(inquiry) if not faults_of(inquiry, operator))
    return [operator for operator in quiet if is_old or is_past_patience(inquiry, operator)]


def started(version: ClusterVersion) -> str:
    return (version.history[0].started if version.history else "") or version.condition("Progressing").since


def is_past_patience(inquiry: Inquiry, operator: Operator) -> bool:
    version = cluster_version(inquiry.snapshot)
    failing, progressing = version.condition("Failing"), operator.condition("Progressing")
    if failing.reason.startswith("SlowClusterOperator") and operator.name in words_of([failing.message]):
        return True
    if progressing.is_true:
        patience = PATIENCE_WITH_POOLS if operator.name == MACHINE_CONFIG else PATIENCE
        return min(inquiry.age(progressing.since), inquiry.age(started(version))) > patience
    return inquiry.age(started(version)) > LONGEST_CONTROL_PLANE and not any(
        inquiry.age(other.condition("Progressing").since) < PATIENCE for other in inquiry.snapshot.items(OPERATORS)
    )


def trace(inquiry: Inquiry, operator: Operator) -> Trace:
    faults, progressing = faults_of(inquiry, operator), operator.condition("Progressing")
    reported = [*filter(None, faults.values()), *[progressing] * progressing.is_true]
    said = [f"{operator.name}: {line}" for condition in reported for line in condition.as_evidence()]
    lines = [line.removeprefix(f"{operator.name}: ") for line in said]
    leads = [*_pools(inquiry, operator, lines), *_control_plane_nodes(inquiry, operator)]
    found = likeliest([*leads, workloads.trace(inquiry, namespaces_of(operator), lines, operator.name)])
    # The clues were looked for in the message as the operator wrote it.
    found = replace(found, decisive=dict(zip(lines, said, strict=True)).get(found.decisive, found.decisive))
    if not found.cause:
        needed = tuple(entry for words, entry in BY_WORDS.items() if re.search(words, "\n".join(lines)))
        found = _without_failing_pod(inquiry, operator, found, [*filter(None, faults.values())] or reported, said)
        found = found.then(Trace(cured_by=(*_by_reason(faults), *needed)))
    elif any("ImagePruner" in condition.reason for condition in faults.values()):
        found = replace(found, cured_by=(*found.cured_by, *_by_reason(faults)))
    if all(by_fault := [reported_causes(operator.name, condition) for condition in faults.values()]):
        found = replace(found, cured_by=(*(entry for entries in by_fault for entry in entries), *found.cured_by))
    if not found.has_cure:
        found = replace(found, cured_by=(*found.cured_by, *FORESEEN.get(operator.name, ())))
    return Trace(said, decisive="".join(said[:1])).then(found)


def _without_failing_pod(
    inquiry: Inquiry, operator: Operator, found: Trace, reported: list[Condition], said: list[str]
) -> Trace:
    """From the best evidence down: a known error, a condition that is left over, and a message that is only typical."""
    scopes, pod = namespaces_of(operator), _own_pod(inquiry, operator)
    logged = own_log(inquiry, pod, operator.name)
    if (found := found.then(logged)).cause or found.has_cure:
        return found
    is_silent = not any(condition.message.strip() for condition in reported)
    silence = conditions.without_reason(inquiry, operator, pod) if is_silent else Trace()
    stale = conditions.left_over(inquiry, operator, pod, reported, scopes) if pod else Trace()
    if stale.cause and not stale.is_vague:
        return found.then(stale)
    found = found.then(Trace(silence.evidence))
    typical, in_log = (
        _typical(inquiry, lines, operator.name) for lines in ([*said, *silence.evidence], logged.evidence)
    )
    if in_log.cause:
        in_log = replace(in_log, cause=f"Its log suggests a cause. {in_log.cause}")
    return found.then(next((lead for lead in (typical, stale, in_log) if lead.has_cure), replace(silence, evidence=[])))


def _typical(inquiry: Inquiry, lines: list[str], operator: str) -> Trace:
    return next(known_errors.vague(inquiry, Scene("\n".join(lines), operator=operator)), Trace())


def _pools(inquiry: Inquiry, operator: Operator, said: list[str]) -> Iterator[Trace]:
    is_about_pools = re.search(r"(?i)pool", "".join(said)) or not faults_of(inquiry, operator)
    for pool in inquiry.look(POOLS) if operator.name == MACHINE_CONFIG and is_about_pools else ():
        # An update does not wait for the other pools, unless they are degraded.
        if pools.is_degraded(pool) or (pool.is_behind and pool.name in ("master", "arbiter", *words_of(said))):
            found = pools.trace(inquiry, pool)
            own = f"{'pool_degraded' if pools.is_degraded(pool) else 'update_stuck'}:{pool.name}"
            cause = found.cause or f"The pool {pool.name} is degraded."
            yield replace(found, cause=cause, cured_by=(own, *found.cured_by))


def _control_plane_nodes(inquiry: Inquiry, operator: Operator) -> Iterator[Trace]:
    """The replicas that this operator misses are machines, and its message names none."""
    if operator.name == "control-plane-machine-set" and operator.condition("Available").reason == "UnavailableReplicas":
        members = (node for node in inquiry.look(NODES) if not CONTROL_PLANE_ROLES.isdisjoint(node.labels))
        yield from (nodes.trace(inquiry, node) for node in members if node.faults)


def _by_reason(faults: dict[str, Condition]) -> tuple[str, ...]:
    """Only where the other rules account for every reason that it gives."""
    reasons = [reason for found in faults.values() for reason in found.reason.split("::")]
    known = [next((rules for sign, rules in BY_REASON.items() if sign in reason), ()) for reason in reasons]
    return known[0] if len(set(known)) == 1 else ()


def _own_pod(inquiry: Inquiry, operator: Operator) -> Pod | None:
    own = [pod for pod in inquiry.pods(namespaces_of(operator)) if pod.workload[1].endswith("operator")]
    return _running(sorted(own, key=lambda pod: operator.name not in pod.name))


def _running(pods: list[Pod]) -> Pod | None:
    return next((pod for pod in pods if pod.containers and not pod.has_ended), None)


def of_version_operator(inquiry: Inquiry, said: list[str]) -> Trace:
    if (found := workloads.trace(inquiry, [VERSION_NAMESPACE], said)).cause:
        return found
    own = [pod for pod in inquiry.pods([VERSION_NAMESPACE]) if pod.name.startswith("cluster-version-operator")]
    if (found := found.then(own_log(inquiry, _running(own), "version"))).cause or found.has_cure:
        return found
    # Its status blames the object that it could not write, and only its log has the server's reason.
    blamed = [name for line in said for name in re.findall(r'Could not update \w+ "([^"]+)"', line)]
    logged = [line for line in found.evidence if any(name in line for name in blamed)]
    typical = _typical(inquiry, [*said, *logged], "version")
    return found.then(replace(typical, decisive="".join(logged[-1:]) or typical.decisive))


def own_log(inquiry: Inquiry, pod: Pod | None, operator: str) -> Trace:
    """Where no pod is failing, the errors in an operator's own log are the next place to look."""
    if not pod:
        return Trace()
    container = conditions.own_container(pod)
    # A retry logs the same error again, with another time in front.
    errors = {KLOG_HEAD.sub("", line): line for line in inquiry.log(pod, container, only=LOGGED_ERROR)}
    lines = [f"Log of {container}: {line}" for line in errors.values()]
    found = Trace([f"No failing pod explains the problem. The operator runs as the pod {pod.key}.", *lines])
    return found.explained_by(clues.for_certain(inquiry, Scene("\n".join(lines), operator=operator)))


def is_rolling(inquiry: Inquiry, operator: Operator) -> bool:
    """A rollout over many nodes outlasts any patience, and keeps bringing pods up."""
    pods = inquiry.pods(namespaces_of(operator))
    return any(pod.is_ready and pod.workload[0] == "DaemonSet" and inquiry.age(pod.created) < RECENT for pod in pods)


# By words in the message of a failed precondition.
GATES = {
    "Overrides": "cluster_version_overrides",
    "AdminAck": "admin_ack",
    "Cluster operator": "operator_not_upgradeable",
    "ClusterOperatorsNotUpgradeable": "operator_not_upgradeable",
}


def of_refusal(inquiry: Inquiry, refusal: Condition) -> Trace:
    """It is ReleaseAccepted=False, or up to 4.9 Failing=True."""
    if "Precondition" in refusal.reason:
        gates = tuple(rule for words, rule in GATES.items() if words in refusal.message)
        return Trace(cured_by=gates).then(_typical(inquiry, refusal.as_evidence(), "version"))
    return of_version_operator(inquiry, refusal.as_evidence())


MONITORING = ("monitoring_config", "monitoring_reserved_label", "monitoring_prometheus_adapter")
# The operator, its reason, a part of its message, and the rules.
REPORTS = (
    ("monitoring", "(UserWorkload)?InvalidConfiguration", "", MONITORING),
    (".*", "UnsupportedConfigOverrides_UnsupportedConfigOverridesSet", "", ("unsupported_overrides:{}",)),
    ("kube-apiserver", "CertRotationTime_CertRotationBaseOverridden", "", ("cert_rotation_override",)),
    (".*", "(ManagementState_)?Unmanaged", "", ("operator_unmanaged:{}",)),
    ("dns", "DNSNotUpgradeable|OperatorUnmanaged", "Unmanaged", ("operator_unmanaged:dns",)),
    ("ingress", "IngressControllersNotUpgradeable", "service has been modified", ("router_service_edited",)),
    ("ingress", "IngressControllersNotUpgradeable", "certificate in secret", ("ingress_certificate",)),
    ("image-registry", "ImageRegistryCertificatesController.*", "not found", ("trusted_ca:images",)),
    ("network", "InvalidProxyConfig|TrustBundleValidationFailure", "(?i)configmap|trusted ?ca", ("trusted_ca:proxy",)),
    ("authentication", ".*", "certificate has expired", ("oauth_certificate",)),
)


def reported_causes(operator: str, condition: Condition) -> tuple[str, ...]:
    """As `symptom_of`. Empty unless each of the reasons that it gives is accounted for."""
    by_reason = [
        [
            entry.format(operator)
            for name, pattern, words, entries in REPORTS
            if re.fullmatch(name, operator) and re.fullmatch(pattern, reason) and re.search(words, condition.message)
            for entry in entries
        ]
        for reason in condition.reason.split("::")
    ]
    return tuple(dict.fromkeys(entry for entries in by_reason for entry in entries)) if all(by_reason) else ()
