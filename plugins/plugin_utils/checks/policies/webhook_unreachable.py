"""An admission webhook fails closed, and nothing is there to answer it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...base.objects import NAMESPACE_NAME
from ...cluster.diagnosis import workloads
from ..toolkit import (
    FOLLOWED_BY_NAME,
    OF_NODES,
    OF_PODS,
    Finding,
    Fixable,
    Inquiry,
    Note,
    Reads,
    Resource,
    Snapshot,
    Trace,
    edits,
    grace,
    listing,
    monitoring_stack,
    progress,
    unread,
)
from ..views import NAMESPACES, NODES, PODS, Configuration, Hook, webhooks
from . import webhook_calls
from .webhook_calls import Record

WEBHOOKS_TRACED = 10
Dead = tuple[Resource[Configuration], Configuration, list[tuple[Hook, Record]]]
"""A kind, one configuration of it, and its dead hooks."""


class WebhookUnreachable(Fixable):
    id = role = "webhook_unreachable"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/machine-config-operator/MachineConfigControllerDrainError.md"
    effect = "stalls_update"
    holds_drains = True
    impact = "Every request that the webhook covers is refused, so pods can be neither evicted nor recreated."
    fix = (
        "Sets `failurePolicy: Ignore` on only the unreachable webhooks, until `restore`. "
        "They enforce nothing meanwhile."
    )
    rescues = True
    options = {**Fixable.options, **monitoring_stack.OPTION}
    resources = (*webhooks.CONFIGURATIONS, NAMESPACES, NODES, PODS, *progress.READS)
    resources += (webhook_calls.FAILED_CREATES, *monitoring_stack.RESOURCES, *OF_PODS, *OF_NODES)
    also_reads = (*FOLLOWED_BY_NAME, *webhooks.BACKEND_READS, *monitoring_stack.PERMISSIONS)
    writes = tuple(f"get+patch:{kind.label}.admissionregistration.k8s.io" for kind in webhooks.CONFIGURATIONS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from webhooks.reads(snapshot)
        if outside := _outside(snapshot):
            yield from webhook_calls.reads(snapshot, [hook for _, hook in outside])
        if hooks := [hook for dead in _dead(snapshot).values() for _, _, found in dead for hook, _ in found]:
            yield from (NAMESPACES, *progress.READS)
            yield from (read for hook in hooks for read in webhooks.pod_reads(snapshot, hook))
            if any(webhooks.servers(snapshot, hook) for hook in hooks):
                yield NODES
            _why_down(inquiry := Inquiry(snapshot))
            yield from inquiry.wanted

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        yield from _not_judged(snapshot)
        items = (item for kind in webhooks.CONFIGURATIONS for item in snapshot.items(kind))
        if unseen := [item.name for item in items if len(webhooks.in_sight(snapshot, item)) < len(item.hooks)]:
            yield unread("cluster", f"Only a part could be checked: the gather lacks Services of {listing(unseen, 5)}")
        traces = _why_down(inquiry := Inquiry(snapshot))
        for name, dead in _dead(snapshot).items():
            hooks, records = zip(*(entry for _, _, found in dead for entry in found), strict=True)
            refused = [(hook, webhooks.what_it_refuses(snapshot, hook)) for hook in hooks]
            evidence = [
                f"{hook.name} cannot be reached, because {record.failure}. "
                f"The API server therefore refuses {what or 'nothing that an upgrade writes'}"
                + (
                    f", if the webhook's matchConditions are true: {listing(hook.conditions)}."
                    if what and hook.conditions
                    else "."
                )
                for (hook, what), record in zip(refused, records, strict=True)
            ]
            remedy = (
                "To fix this permanently, repair the webhook's "
                f"{'Service' if all(hook.service_name for hook in hooks) else 'server'}, or delete the webhook "
                "configuration if its product was uninstalled."
            )
            homes = tuple(filter(None, (hook.service_namespace for hook in hooks)))
            finding = Finding(
                object=name,
                summary="A webhook with failurePolicy Fail cannot be reached.",
                evidence=evidence,
                changes=[],
                remedy=remedy,
                namespaces=homes,
            )
            if (trace := traces.get(name, Trace())).cause:
                finding = _with_cause(finding, trace, inquiry)
            harmful = [hook for hook, what in refused if what]
            lasting = [hook for hook in harmful if not _is_restarting(snapshot, hook)]
            if not harmful:
                finding = replace(finding, effect="advice")
            elif not lasting:
                remedy = (
                    "The webhook's pods were restarted recently, so the problem should clear by itself. "
                    "Assess again in a few minutes."
                )
                yield replace(finding, remedy=remedy, commands=[], status="unknown", waivable=True)
                continue
            elif all(hook.conditions for hook in lasting):
                check = "If the webhook's matchConditions exclude all of these requests, waive this finding."
                finding = replace(finding, remedy=f"{check} {finding.remedy}", status="unknown", waivable=True)
            yield self._with_fix(snapshot, finding, dead)

    def _with_fix(self, snapshot: Snapshot, finding: Finding, dead: list[Dead]) -> Finding:
        changes = []
        for kind, item, found in dead:
            hooks = [hook for hook, _ in found]
            values: dict[edits.Path, str] = {("webhooks", f"name={h.name}", "failurePolicy"): "Ignore" for h in hooks}
            description = (
                f"Set failurePolicy to Ignore for {listing(h.name for h in hooks)}, which turns that control off"
            )
            changes.append(
                progress.until_upgraded(
                    snapshot, edits.set_fields("fix", description, snapshot, kind, item.editable, values)
                )
            )
        caution = (
            "A control is off until the fix is undone: requests that the webhook would have refused or changed are "
            "admitted unchanged."
        )
        if is_hearsay := any(record.is_hearsay for _, _, found in dead for _, record in found):
            caution += " The only evidence is an event that a tenant can write, so check the webhook's server first."
        return self.offer(snapshot, finding, changes, caution, by_name=is_hearsay)


def _why_down(inquiry: Inquiry) -> dict[str, Trace]:
    """By configuration: what is wrong behind the Service of its first dead hook."""
    first = {name: dead[0][2][0][0] for name, dead in islice(_dead(inquiry.snapshot).items(), WEBHOOKS_TRACED)}
    served = {
        name: hook
        for name, hook in first.items()
        if hook.service_name and NAMESPACE_NAME.fullmatch(hook.service_namespace)
    }
    return {name: workloads.behind(inquiry, hook.service_namespace, hook.service_name) for name, hook in served.items()}


def _with_cause(finding: Finding, trace: Trace, inquiry: Inquiry) -> Finding:
    """A repair keeps the control in force, which the fix does not."""
    repair = f"Repair the webhook's server, and bypass the webhook only if that cannot be done. {trace.remedy}"
    return replace(
        finding,
        summary=f"{finding.summary} {trace.cause}",
        evidence=[*finding.evidence, *trace.evidence],
        platform_evidence=inquiry.from_logs(trace.evidence),
        decisive=trace.decisive or finding.evidence[0],
        remedy=repair.strip(),
        commands=trace.commands,
    )


def _is_restarting(snapshot: Snapshot, hook: Hook) -> bool:
    servers = webhooks.servers(snapshot, hook)
    return bool(servers) and grace.may_recover(snapshot, servers)


def _outside(snapshot: Snapshot) -> list[tuple[Configuration, Hook]]:
    items = (item for kind in webhooks.CONFIGURATIONS for item in snapshot.items(kind))
    return [(item, hook) for item in items for hook in webhooks.outside(snapshot, item)]


def _not_judged(snapshot: Snapshot) -> Iterator[Note]:
    for item, hook in _outside(snapshot):
        if webhooks.may_hold_pods(hook) and webhook_calls.record_of(snapshot, hook) == Record():
            yield Note(
                f"The webhook {hook.name} of {item.name} was not judged: it calls a server by its address, and no "
                "event or metric shows a recent call. It covers pods and has failurePolicy Fail, so check that its "
                "server answers before you update."
            )


def _dead(snapshot: Snapshot) -> dict[str, list[Dead]]:
    """By name, which a mutating and a validating configuration can share."""
    dead: dict[str, list[Dead]] = {}
    for kind in webhooks.CONFIGURATIONS:
        for item in snapshot.items(kind):
            in_sight = (hook for hook in webhooks.in_sight(snapshot, item) if hook.rules)
            records = [(hook, Record(webhooks.why_unreachable(snapshot, hook))) for hook in in_sight]
            records += [(hook, webhook_calls.record_of(snapshot, hook)) for hook in webhooks.outside(snapshot, item)]
            if hooks := [(hook, record) for hook, record in records if record.failure]:
                dead.setdefault(item.name, []).append((kind, item, hooks))
    return dead


RULE = WebhookUnreachable()
