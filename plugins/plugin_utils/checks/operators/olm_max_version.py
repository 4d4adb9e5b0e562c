"""An installed operator declares a last OpenShift release that it works on."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster import offers
from ...model.reads import Provided
from ..toolkit import (
    Finding,
    Fixable,
    Json,
    Reads,
    Resource,
    Snapshot,
    Upgrade,
    Variable,
    approvals,
    by_name,
    dig,
    key_of,
    listing,
    release_name,
    seconds,
)
from ..views import OPERATORS
from . import catalogs, limits, operator_updates
from .catalogs import CATALOGS, Bundle
from .limits import LIMITED_CSVS, PROPERTY, LimitedCsv
from .subscriptions import HALTED_PLANS, REPLACEMENTS, SUBSCRIPTIONS, Subscription

FIRST_WITH_OLM_V1 = (4, 18)
PLANS = HALTED_PLANS.in_full()
REMEDY = (
    "Update the operator: change its Subscription's channel, or approve a waiting InstallPlan. "
    "Never edit olm.maxOpenShiftVersion."
)
TIMEOUT = Variable(
    operator_updates.TIMEOUT, seconds, 1800, "How long to wait for each step of an operator's update", type="int"
)


def _installed(extension: Json) -> tuple[str, str] | None:
    """The ClusterExtension, and its bundle."""
    bundle = dig(extension, "status", "install", "bundle", "name")
    return (key_of(extension), str(bundle)) if bundle else None


EXTENSIONS = Resource(
    "clusterextensions", ("/apis/olm.operatorframework.io/v1/clusterextensions",), optional=True, keep=_installed
)


class OlmMaxVersion(Fixable):
    id = role = "olm_max_version"
    source = "https://github.com/operator-framework/operator-lifecycle-manager/blob/master/pkg/controller/operators/openshift/helpers.go"
    effect = "blocks_minor_update"
    lead_time = "days"
    impact = (
        "OLM refuses to update the cluster past the operator's last supported release, and warns only once the "
        "cluster runs that release."
    )
    fix = (
        "Updates the operator, one InstallPlan at a time, until it allows the next minor release. It cannot be undone."
    )
    since = (4, 8)
    options = {**Fixable.options, **catalogs.OPTION, **by_name(TIMEOUT)}
    resources = (LIMITED_CSVS, REPLACEMENTS, OPERATORS, EXTENSIONS, SUBSCRIPTIONS, PLANS, *operator_updates.READS)
    also_reads = ("get:clusterserviceversions.operators.coreos.com",)
    writes = ("get+patch:subscriptions.operators.coreos.com", "get+patch:installplans.operators.coreos.com")

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (LIMITED_CSVS, REPLACEMENTS)
        if _has_later_hops(snapshot.upgrade):
            yield OPERATORS
        if _may_have_hidden_limits(snapshot):
            yield EXTENSIONS
        if limits.in_the_way(snapshot):
            yield from (SUBSCRIPTIONS, PLANS)
            if snapshot.options[CATALOGS]:
                yield from operator_updates.READS
                snapshot.items(SUBSCRIPTIONS)
                yield _packages(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        upgrade, in_the_way = snapshot.upgrade, limits.in_the_way(snapshot)
        for csv in snapshot.items(LIMITED_CSVS):
            evidence = [f"{csv.key} has {PROPERTY}: {', '.join(csv.limits)}"]
            if not limits.release_in(csv.limits):
                summary, last = "OLM cannot parse the last OpenShift release that the operator supports.", None
            elif last := limits.last_stop(upgrade, csv.limits):
                summary = f"The operator does not support {release_name(upgrade.after(last))}."
            else:
                continue
            finding = Finding(object=csv.key, summary=summary, evidence=evidence, remedy=REMEDY, gate=last)
            # The limit blocks whether or not the way forward can be told.
            is_told = csv.key in in_the_way and not snapshot.failure(SUBSCRIPTIONS)
            yield self._with_the_way(snapshot, finding, csv) if is_told else finding
        for name, bundle in snapshot.items(EXTENSIONS) if _may_have_hidden_limits(snapshot) else ():
            summary = "The ClusterExtension may not support a later release on the way to the target."
            evidence = [
                f"{name} has the bundle {bundle}. "
                "OLM v1 keeps the bundle's last supported release in a Secret, which the collection does not read."
            ]
            remedy = (
                f"Look up {PROPERTY} of {bundle} in its catalog. If the value allows {upgrade.target}, add a waiver."
            )
            yield Finding(
                object=name,
                summary=summary,
                evidence=evidence,
                remedy=remedy,
                status="unknown",
                hop=upgrade.hop(upgrade.path[1]),
                waivable=True,
            )

    def _with_the_way(self, snapshot: Snapshot, finding: Finding, csv: LimitedCsv) -> Finding:
        if not (own := _subscription(snapshot, csv.key)):
            return _with_evidence(finding, "This operator has no Subscription, so OLM does not update it.")
        finding = _with_evidence(replace(finding, approved_as=own.key), *_standing(snapshot, own))
        if not snapshot.options[CATALOGS]:
            wish = f"To see the lowest operator version that allows {snapshot.upgrade.target} and the steps to it"
            return _with_evidence(finding, f"{wish}, and to be offered the fix, set {CATALOGS}.")
        if failure := snapshot.failure(_packages(snapshot)):
            return _with_evidence(finding, f"The steps to update the operator are not known: {failure}.")
        head = f"{self.id}:{own.namespace}/"
        approved = sorted(name.removeprefix(head) for name in snapshot.approved.all_names if name.startswith(head))
        if own.name in approved:
            finding = replace(finding, answers_to=tuple(head + name for name in approved))
        if successor := _successor(snapshot, csv.key):
            finding = _with_evidence(finding, f"OLM is replacing it with {successor}.")
            # Whatever the new version needs is a finding of its own.
            fix = operator_updates.Fix(
                [operator_updates.step(snapshot, own, _name(csv.key), _name(successor), approved)]
            )
        else:
            packages = [package for package in snapshot.items(_packages(snapshot))[0] if package.name == own.package]
            start = operator_updates.Position(own.channel, _name(csv.key), Bundle(csv.version, csv.limits, ""))
            way = operator_updates.way(packages, start, snapshot.upgrade, _name(own.wanted) * (own.wanted != csv.key))
            finding = _with_later_legs(
                _with_evidence(finding, *operator_updates.advice(way, snapshot.upgrade)), snapshot, own, way, approved
            )
            if not way.legs or way.legs[0].running != snapshot.upgrade.start:
                return finding
            fix = operator_updates.fix_for(snapshot, own, way.legs[0], approved)
            finding = replace(finding, is_partial_fix=bool(fix.rest or way.legs[1:] or way.dead_end))
        finding = replace(finding, remedy=fix.rest or finding.remedy)
        if not fix.changes:
            return replace(finding, left_to_user=True)
        return self.offer(snapshot, finding, fix.changes, fix.caution, by_name=True, in_turn=True)


def _with_evidence(finding: Finding, *lines: str) -> Finding:
    return replace(finding, evidence=[*finding.evidence, *lines])


def _with_later_legs(
    finding: Finding, snapshot: Snapshot, own: Subscription, way: operator_updates.Way, approved: list[str]
) -> Finding:
    """A release's catalog reaches the cluster only with that release, so its steps have to wait."""
    legs = [leg for leg in way.legs if leg.running != snapshot.upgrade.start]
    if not legs:
        return finding
    if lacking := [release_name(leg.running) for leg in legs if not leg.has_own_catalog]:
        return _with_evidence(
            finding, f"For the fix before a later hop, add the catalog of {lacking[0]} to {CATALOGS}."
        )
    if own.name not in approved:
        entry = approvals.entry(OlmMaxVersion.id, own.key)
        return _with_evidence(
            finding, f"To have it updated before each later hop, approve {entry}. {operator_updates.FOR_GOOD}"
        )
    if way.dead_end or any(leg.early_exit for leg in legs):
        return finding
    for leg in (leg for leg in legs if leg.steps[-1].channel != leg.start.channel):
        switch = operator_updates.switch(snapshot, own, leg.start.csv, leg.steps[-1].channel)
        weighed = offers.left_to_owner(snapshot, finding, [switch])
        finding = replace(finding, appliers=weighed.appliers)
        if who := weighed.rewriter:
            return _with_evidence(
                finding, f"Before a later hop, you have to change the channel, because {who} sets it."
            )
    fixes = tuple((leg.running, f"Update the operator of {own.key} {leg.in_words}") for leg in legs)
    return replace(finding, later_fixes=fixes)


def _name(key: str) -> str:
    return key.partition("/")[2]


def _has_later_hops(upgrade: Upgrade) -> bool:
    return upgrade.version.release >= FIRST_WITH_OLM_V1 and len(upgrade.path) > 1


def _may_have_hidden_limits(snapshot: Snapshot) -> bool:
    """OLM v1 has the ClusterOperator `olm`, which speaks only for the next hop."""
    return _has_later_hops(snapshot.upgrade) and any(operator.name == "olm" for operator in snapshot.items(OPERATORS))


def _successor(snapshot: Snapshot, csv: str) -> str:
    return next((new for old, new in snapshot.items(REPLACEMENTS) if old == csv != new), "")


def _subscription(snapshot: Snapshot, csv: str) -> Subscription | None:
    """A Subscription forgets a CSV as soon as its successor exists."""
    names = {csv, _successor(snapshot, csv) or csv}
    return next((own for own in snapshot.items(SUBSCRIPTIONS) if names & {own.installed, own.wanted}), None)


def _packages(snapshot: Snapshot) -> Provided[list[catalogs.Package]]:
    subscriptions = (_subscription(snapshot, csv) for csv in limits.in_the_way(snapshot))
    return catalogs.packages_of(snapshot, (own.package for own in subscriptions if own))


def _standing(snapshot: Snapshot, own: Subscription) -> Iterator[str]:
    channel = f"the channel {own.channel}" if own.channel else "the default channel"
    approval = "manual" if own.is_manual else "automatic"
    yield (
        f"The operator's Subscription {own.key} follows {channel} of the catalog {own.catalog}, with {approval} "
        "approval."
    )
    for plan in () if snapshot.failure(PLANS) else snapshot.items(PLANS):
        if plan.key == own.plan:
            state = "has failed" if plan.has_failed else "waits for approval"
            yield f"The InstallPlan {plan.key}, for {listing(plan.csvs)}, {state}."


RULE = OlmMaxVersion()
