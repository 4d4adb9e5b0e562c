"""An alert is firing that Red Hat's own check before an update, oc adm upgrade recommend, heeds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...cluster.rollout import new_alerts
from ..toolkit import (
    NOT_APPLICABLE,
    Explained,
    Finding,
    Json,
    Metrics,
    Note,
    Reads,
    Snapshot,
    as_one_line,
    count,
    is_platform,
    monitoring_stack,
    text_map,
)

WATCHDOG, PRECHECK = "Watchdog", "openShiftUpdatePrecheck"
BUDGET = ("pdb_blocks_drain:{namespace}/{poddisruptionbudget}",)
NODE = ("node_not_ready:{node}",)
OPERATOR = ("operator_degraded:{name}", "update_stuck:{name}")
# Heeded at any severity. With each, the findings that would explain it, by the alert's labels.
HEEDED = {
    "PodDisruptionBudgetAtLimit": BUDGET,
    "KubeContainerWaiting": (),
    "KubeNodeNotReady": NODE,
    "KubeNodeReadinessFlapping": NODE,
    "KubeNodeUnreachable": NODE,
    "KubeletHealthState": NODE,
    # oc ignores it. Up to 4.12 a paused pool misses the kubelet's new CA, and its nodes fail when the old one expires.
    "MachineConfigControllerPausedPoolKubeletCA": ("pool_paused:{pool}",),
    "VirtHandlerDaemonSetRolloutFailing": (),
    "VMCannotBeEvicted": ("vm_blocks_drain:{namespace}/{name}",),
}
EXPLAINED_BY = {
    **HEEDED,
    "PodDisruptionBudgetLimit": BUDGET,
    "ClusterOperatorDown": OPERATOR,
    "ClusterOperatorDegraded": OPERATOR,
    "MCDRebootError": NODE,
    **dict.fromkeys(("etcdMembersDown", "etcdInsufficientMembers", "etcdNoLeader"), ("etcd_unhealthy:members",)),
    **dict.fromkeys(("etcdDatabaseQuotaLowSpace", "etcdBackendQuotaLowSpace"), ("etcd_unhealthy:database",)),
    **dict.fromkeys(("etcdHighFsyncDurations", "etcdHighCommitDurations"), ("etcd_unhealthy:latency",)),
}
SUBJECT_LABELS = ("namespace", "node", "pod", "poddisruptionbudget", "pool", "name")
NO_RUNBOOK = "The alert has no link to instructions. Its page in the web console shows what it measures."
SHOWN = 10
# Without the quotes and the signs by which a shell would make a command of it.
LINK = re.compile(r"https?://[\w.:\[\]-]+(?:[/?#][\w.~:/?#@&+,=%-]*)?", re.ASCII | re.IGNORECASE)


class Alert(NamedTuple):
    name: str
    severity: str
    is_precheck: bool
    subject: dict[str, str]
    since: str
    description: str
    runbook: str

    @property
    def tenant(self) -> str:
        """An application's alerts always carry its namespace, so one with none is the platform's."""
        namespace = self.subject.get("namespace", "default")
        return "" if is_platform(namespace) else namespace

    @property
    def blocks(self) -> bool:
        return self.is_precheck or (self.severity == "critical" and not self.tenant)

    @property
    def is_watchdog(self) -> bool:
        return self.name == WATCHDOG and not self.tenant

    @property
    def explained_by(self) -> tuple[str, ...]:
        labels = defaultdict(str, self.subject)
        # A tenant can give an alert any name, and it must not become evidence about the platform.
        entries = (entry for entry in EXPLAINED_BY.get(self.name, ()) if "{namespace}" in entry or not self.tenant)
        return tuple(entry.format_map(labels) for entry in entries)

    @property
    def root(self) -> str:
        is_about_a_pod = self.name == "KubeContainerWaiting" and not self.blocks
        return f"pod {self.subject.get('namespace')}/{self.subject.get('pod')}" if is_about_a_pod else ""

    def as_evidence(self) -> str:
        subject = ", ".join(f"{label} {value}" for label, value in self.subject.items())
        head = " ".join(filter(None, (self.since and f"Since {self.since}", subject and f"for {subject}")))
        return f"{head or 'Now'}: {self.description or 'The alert has no description.'}"


def _alert(item: Json) -> Alert | None:
    labels, notes = text_map(item["labels"]), text_map(item.get("annotations"))
    name, severity = labels.get("alertname", ""), labels.get("severity", "")
    is_precheck = labels.get(PRECHECK) == "true"
    if item["state"] == "pending" or not (severity == "critical" or is_precheck or name in (*HEEDED, WATCHDOG)):
        return None
    return Alert(
        name or "unnamed",
        severity,
        is_precheck,
        {label: labels[label] for label in SUBJECT_LABELS if labels.get(label)},
        re.sub(r"\.\d+", "", str(item.get("activeAt") or "")),
        as_one_line(notes.get("description") or notes.get("message") or notes.get("summary") or ""),
        as_one_line(link) if LINK.fullmatch(link := notes.get("runbook_url", "").strip()) else "",
    )


def _firing(reply: Json) -> list[Alert]:
    return list(filter(None, map(_alert, monitoring_stack.alerts_in(reply))))


def _alerts(snapshot: Snapshot) -> Metrics[list[Alert]]:
    return monitoring_stack.alerts(snapshot, _firing)


class AlertFiring(Explained):
    id = "alert_firing"
    source = "https://github.com/openshift/oc/blob/main/pkg/cli/admin/upgrade/recommend/alerts.go"
    effect = "blocks_update"
    may_pass = True
    impact = "Red Hat advises against starting an update while such an alert is firing, even if the alert is silenced."
    options = monitoring_stack.OPTION
    resources = monitoring_stack.RESOURCES
    also_reads = monitoring_stack.PERMISSIONS

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from monitoring_stack.RESOURCES
        yield _alerts(snapshot)
        if (upgrade := snapshot.upgrade).in_progress or upgrade.target == upgrade.version:
            yield new_alerts.read(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if (alerts := monitoring_stack.answer(snapshot, _alerts(snapshot))) is None:
            yield NOT_APPLICABLE
            return
        alike: dict[tuple[object, ...], list[Alert]] = {}
        for alert in (alert for alert in alerts if not alert.is_watchdog):
            alike.setdefault((alert.name, alert.tenant, alert.blocks, alert.explained_by, alert.root), []).append(alert)
        yield from (_finding(group, bool(snapshot.upgrade.in_progress)) for group in alike.values())
        if not any(alert.is_watchdog for alert in alerts):
            summary = f"The list of alerts lacks {WATCHDOG}, which always fires. Other alerts may be missing too."
            remedy = f"Check that the prometheus-k8s pods in {monitoring_stack.NAMESPACE} are ready, then assess again."
            if snapshot.options[monitoring_stack.URL]:
                remedy += f" Also check that {monitoring_stack.URL} points to the platform's monitoring."
            yield Finding(object="cluster", summary=summary, remedy=remedy, status="unknown")


def _finding(alerts: list[Alert], is_updating: bool) -> Finding:
    first = alerts[0]
    evidence = list(dict.fromkeys(alert.as_evidence() for alert in alerts))
    if (hidden := len(evidence) - SHOWN) > 0:
        evidence[SHOWN:] = [f"The alert also fires in {count(hidden, 'more place')}."]
    kind = "update precheck alert" if first.is_precheck else f"{first.severity} alert".strip()
    remedy = f"Follow the alert's runbook: {first.runbook}" if first.runbook else NO_RUNBOOK
    if is_updating:
        remedy = f"Alerts come and go during an update. Act only if this alert still fires afterwards. {remedy}"
    elif first.blocks:
        remedy = f"To update while the alert fires, add a waiver for {first.name}. Otherwise resolve it. {remedy}"
    summary = f"The {kind} {first.name} is firing."
    if first.tenant:
        summary = f"The {kind} {first.name} is firing for an application, in the namespace {first.tenant}."
        if first.is_precheck:
            evidence.append(
                f"Anyone who may create a PrometheusRule in {first.tenant} can raise such an alert, and wrote its "
                "text if they did. It blocks because oc adm upgrade recommend heeds it too."
            )
    return Finding(
        object=first.name,
        summary=summary,
        namespaces=(first.tenant,) if first.tenant else (),
        evidence=evidence,
        remedy=remedy,
        effect=None if first.blocks and not is_updating else "advice",
        symptom_of=first.explained_by,
        root=first.root,
    )


RULE = AlertFiring()
