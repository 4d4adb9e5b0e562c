"""An operator's update is stuck or waiting: on a catalog, a Subscription, an InstallPlan or a ClusterServiceVersion."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from ..permissions import csvs
from ..toolkit import (
    Command,
    Explained,
    Finding,
    Json,
    Reads,
    Snapshot,
    Upgrade,
    age,
    dig,
    key_of,
    listing,
    namespace_of,
    of_message,
)
from ..views import ApiObject
from . import limits
from .limits import LIMITED_CSVS
from .subscriptions import CATALOG_SOURCES, HALTED_PLANS, SUBSCRIPTIONS, CatalogSource, Subscription

MAY_PASS_WITHIN = timedelta(minutes=15)
UNPACKING = "olm_bundle_unpack"
"""That rule tells of a failed unpack. This one adds only that it blocks."""
UPDATING = "olm_max_version"
CONNECTED = ("READY", "IDLE")
Cause = tuple[Finding, list[Subscription]]
"""With the Subscriptions that it holds up."""


class UnsettledCsv(NamedTuple):
    key: str
    replaces: str
    phase: str
    reason: str
    message: str
    since: str


def _unsettled(csv: Json) -> UnsettledCsv | None:
    phase, reason, message, since = (
        str(dig(csv, "status", field) or "") for field in ("phase", "reason", "message", "lastTransitionTime")
    )
    if phase in ("", "Succeeded", "Deleting") or reason == "Copied":
        return None
    return UnsettledCsv(
        key_of(csv), f"{namespace_of(csv)}/{dig(csv, 'spec', 'replaces')}", phase, reason, message, since
    )


UNSETTLED_CSVS = csvs.originals(_unsettled)


class OlmStuck(Explained):
    id = "olm_stuck"
    source = "https://github.com/operator-framework/operator-lifecycle-manager/blob/master/pkg/controller/operators/catalog/operator.go"
    effect = "advice"
    can_block = True
    impact = (
        "OLM does not update the operator while this lasts. "
        "That blocks the cluster's update if the installed operator does not support the target."
    )
    since = (4, 5)
    resources = (SUBSCRIPTIONS, CATALOG_SOURCES, HALTED_PLANS, UNSETTLED_CSVS, LIMITED_CSVS)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        """Whenever it would, olm_max_version blocks too."""
        return True

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (SUBSCRIPTIONS, CATALOG_SOURCES, UNSETTLED_CSVS, LIMITED_CSVS)
        if _may_have_halted_plans(snapshot):
            yield HALTED_PLANS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        upgrade, subscriptions = snapshot.upgrade, snapshot.items(SUBSCRIPTIONS)
        capped = limits.in_the_way(snapshot)
        for find in (_csvs, _plans, _catalogs, _resolutions):
            for finding, held in find(snapshot, subscriptions):
                evidence = [
                    *finding.evidence,
                    *([f"The problem holds up these Subscriptions: {listing(s.key for s in held)}."] if held else []),
                ]
                if blocked := sorted({s.installed for s in held} & capped.keys()):
                    evidence.append(f"The cluster cannot reach {upgrade.target} until {listing(blocked)} is updated.")
                    gate = min(capped[key] for key in blocked)
                    yield replace(finding, evidence=evidence, effect="blocks_minor_update", gate=gate)
                elif UNPACKING not in finding.symptom_of:
                    yield replace(finding, evidence=evidence)


def _may_have_halted_plans(snapshot: Snapshot) -> bool:
    """InstallPlans are large, and few are of interest."""
    return any(s.plan and (s.wanted != s.installed or _plan_trouble(s)) for s in snapshot.items(SUBSCRIPTIONS))


def _plan_trouble(subscription: Subscription) -> list[str]:
    kinds = ("InstallPlanPending", "InstallPlanFailed")
    return [line for kind in kinds if (found := subscription.condition(kind)).is_true for line in found.as_evidence()]


def _describe(purpose: str, kind: str, subject: ApiObject | str) -> Command:
    namespace, _, name = (subject if isinstance(subject, str) else subject.key).partition("/")
    return Command.oc(purpose, f"describe {kind}", name, "-n", namespace)


def _down(snapshot: Snapshot) -> list[CatalogSource]:
    return [
        catalog
        for catalog in snapshot.items(CATALOG_SOURCES)
        if catalog.state not in CONNECTED
        and (catalog.state or catalog.message)
        # Each update replaces the catalogs' pods.
        and not snapshot.upgrade.in_progress
        and age(catalog.created, snapshot.time) > MAY_PASS_WITHIN
    ]


def _blames(subscription: Subscription, catalog: str) -> bool:
    """A catalog that is down stops the resolution even of Subscriptions that do not use it."""
    namespace, _, name = catalog.partition("/")
    failure = subscription.condition("ResolutionFailed")
    is_named = f" {name}/{namespace}" in failure.message or f" {name}.{namespace}.svc" in failure.message
    return subscription.catalog == catalog or (failure.is_true and is_named)


def _absent(snapshot: Snapshot, subscriptions: list[Subscription]) -> list[str]:
    if not snapshot.is_served(CATALOG_SOURCES):
        return []
    return sorted({s.catalog for s in subscriptions} - {"", *(c.key for c in snapshot.items(CATALOG_SOURCES))})


def _catalogs(snapshot: Snapshot, subscriptions: list[Subscription]) -> Iterator[Cause]:
    for catalog in _down(snapshot):
        evidence = [
            f"CatalogSource {catalog.key} has the state {catalog.state or 'none'}, and the image {catalog.image}."
        ]
        pods = Command.oc(
            "Otherwise find out why its pod does not run",
            "get pods",
            (),
            "-n",
            catalog.namespace,
            "-l",
            f"olm.catalogSource={catalog.name}",
        )
        finding = Finding(
            object=f"catalogsource/{catalog.key}",
            summary="OLM cannot reach the catalog.",
            evidence=evidence,
            remedy="If you do not need the catalog, remove it.",
            commands=[pods],
        )
        held = [subscription for subscription in subscriptions if _blames(subscription, catalog.key)]
        yield replace(finding, evidence=[*evidence, *of_message(catalog.message)]), held
    for key in _absent(snapshot, subscriptions):
        remedy = "Create the CatalogSource, or set spec.source of each Subscription to a catalog that has its operator."
        finding = Finding(
            object=f"catalogsource/{key}",
            summary="Subscriptions name a catalog that does not exist.",
            remedy=remedy,
        )
        yield finding, [subscription for subscription in subscriptions if _blames(subscription, key)]


def _resolutions(snapshot: Snapshot, subscriptions: list[Subscription]) -> Iterator[Cause]:
    """One fault shows on every Subscription of its namespace."""
    catalogs = [*(catalog.key for catalog in _down(snapshot)), *_absent(snapshot, subscriptions)]
    failing: dict[str, list[Subscription]] = {}
    for subscription in (s for s in subscriptions if s.condition("ResolutionFailed").is_true):
        failing.setdefault(subscription.namespace, []).append(subscription)
    for namespace, held in failing.items():
        causes = tuple(f"olm_stuck:catalogsource/{key}" for key in catalogs if any(_blames(s, key) for s in held))
        summary = f"OLM cannot resolve the Subscriptions in {namespace}, so it updates none of them."
        remedy = "Correct the Subscription that the message names. Its package or channel may have left the catalog."
        evidence = held[0].condition("ResolutionFailed").as_evidence()
        yield (
            Finding(
                object=f"namespace/{namespace}",
                summary=summary,
                evidence=evidence,
                remedy=remedy,
                symptom_of=causes,
                namespaces=(namespace,),
            ),
            held,
        )


def _plans(snapshot: Snapshot, subscriptions: list[Subscription]) -> Iterator[Cause]:
    plans = snapshot.items(HALTED_PLANS) if _may_have_halted_plans(snapshot) else []
    for plan in plans:
        if not (held := [subscription for subscription in subscriptions if subscription.plan == plan.key]):
            continue
        subject, evidence = f"installplan/{plan.key}", [f"The InstallPlan would install {listing(plan.csvs)}."]
        if plan.has_failed:
            evidence += plan.condition("Installed").as_evidence() if plan.condition("Installed") else []
            remedy = "OLM does not try again. Correct the object that its message names, and delete the InstallPlan."
            causes = tuple(f"olm_bundle_unpack:{subscription.key}" for subscription in held)
            yield (
                Finding(
                    object=subject,
                    summary="The InstallPlan has failed.",
                    evidence=evidence,
                    remedy=remedy,
                    commands=[_describe("To see the cause, run", "installplan", plan)],
                    symptom_of=causes,
                ),
                held,
            )
        else:
            manual = [s.name for s in subscriptions if s.namespace == plan.namespace and s.is_manual]
            if manual and not all(subscription.is_manual for subscription in held):
                evidence.append(
                    f"The Subscription {listing(manual)} has manual approval, which applies to the whole namespace."
                )
            patch = ("-n", plan.namespace, "--type=merge", "-p", '{"spec":{"approved":true}}')
            purpose = "If you want everything that the InstallPlan installs, approve it"
            # That rule's fix approves the plan, so the plan must not stop a run that is about to make the fix.
            fixed = [s for s in held if snapshot.approved.names(f"{UPDATING}:{s.key}")]
            yield (
                Finding(
                    object=subject,
                    summary="The InstallPlan waits for approval.",
                    evidence=evidence,
                    symptom_of=tuple(f"{UPDATING}:{subscription.installed}" for subscription in fixed),
                    commands=[Command.oc(purpose, "patch installplan", plan.name, *patch)],
                ),
                held,
            )
    for subscription in (s for s in subscriptions if s.plan not in {plan.key for plan in plans}):
        yield from _without_a_plan(subscription)


def _without_a_plan(subscription: Subscription) -> Iterator[Cause]:
    is_behind = subscription.wanted != subscription.installed
    for kind, summary in (
        ("BundleUnpackFailed", "The operator's next bundle could not be unpacked."),
        ("InstallPlanFailed", "The Subscription's InstallPlan has failed."),
        # Old InstallPlans are pruned, which matters only while one is awaited.
        ("InstallPlanMissing" if is_behind else "", "The Subscription waits for an InstallPlan that no longer exists."),
    ):
        if kind and (condition := subscription.condition(kind)).is_true:
            look = _describe("To see all that OLM says of it, run", "subscriptions.operators.coreos.com", subscription)
            causes = (UNPACKING,) if "unpack" in (kind + condition.message).lower() else ()
            evidence = condition.as_evidence()
            yield (
                Finding(
                    object=f"subscription/{subscription.key}",
                    summary=summary,
                    evidence=evidence,
                    commands=[look],
                    symptom_of=causes,
                ),
                [subscription],
            )
            return


def _csvs(snapshot: Snapshot, subscriptions: list[Subscription]) -> Iterator[Cause]:
    unsettled = snapshot.items(UNSETTLED_CSVS)
    replaced = {csv.replaces for csv in unsettled}
    for csv in unsettled:
        is_lasting = age(csv.since, snapshot.time) > MAY_PASS_WITHIN
        # A drain fails an operator's CSV until its pod runs again.
        is_stuck = is_lasting or (csv.phase == "Failed" and not snapshot.upgrade.in_progress)
        if is_stuck and not (csv.phase == "Replacing" and csv.key in replaced):
            head = f"The CSV {csv.key} has been {csv.phase} ({csv.reason}) since {csv.since or 'it was made'}."
            remedy, commands = (
                "",
                [_describe("To see which requirement or Deployment is not ready, run", "csv", csv.key)],
            )
            if csv.reason == "OperatorConditionNotUpgradeable":
                remedy = "The installed operator refuses to be replaced. Do what the operator's message asks."
                commands = []
            summary = f"The operator {'has failed' if csv.phase == 'Failed' else 'does not finish its installation'}."
            held = [s for s in subscriptions if {s.installed, s.wanted} & {csv.key, csv.replaces}]
            finding = Finding(
                object=f"csv/{csv.key}",
                summary=summary,
                evidence=[head, *of_message(csv.message)],
                remedy=remedy,
                commands=commands,
            )
            yield finding, held


RULE = OlmStuck()
