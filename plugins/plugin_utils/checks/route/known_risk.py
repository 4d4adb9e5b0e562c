"""An update on the way to the target has a known risk, by the update service or by a copy of its data."""

from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import NOT_APPLICABLE, Explained, Finding, Json, Note, Reads, Snapshot, Upgrade, Version, patches_of
from ..views import ConditionalUpdate
from . import graph_data, known_updates, risk_exposure
from .graph_data import GRAPH_DATA
from .known_updates import KnownUpdates
from .route import Route, RouteHop, route_of
from .update_graph import UPDATE_GRAPH


class KnownRisk(Explained):
    id = "known_risk"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/recommendedupdate.go"
    effect = "blocks_update"
    impact = "The update is not recommended, and oc adm upgrade refuses it unless you accept the risk."
    lead_time = "days"
    since = (4, 10)
    options = {**graph_data.OPTION, **known_updates.OPTIONS}
    resources = known_updates.RESOURCES
    also_reads = known_updates.PERMISSIONS

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        """The graph's data goes further back than conditional updates do."""
        return upgrade.version.release >= ((4, 1) if options.get(GRAPH_DATA) else self.since)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from known_updates.reads(snapshot)
        if _has_data(snapshot):
            yield graph_data.graph_of(snapshot)
            hops = route_of(snapshot, KnownUpdates(snapshot)).hops
            yield from risk_exposure.reads(
                snapshot, (entry.risk for hop in hops for entry in graph_data.on(snapshot, hop))
            )

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        updates, upgrade = KnownUpdates(snapshot), snapshot.upgrade
        if upgrade.target in (upgrade.version, upgrade.in_progress):
            return
        route = route_of(snapshot, updates)
        if updates.graph_failure:
            summary = "The update graph could not be read, so the risks of the route are not known."
            remedy = (
                f"Correct {UPDATE_GRAPH}, or save the graph on a connected machine and name the files in that variable."
            )
            yield Finding(
                object="graph",
                summary=summary,
                evidence=[updates.graph_failure],
                remedy=remedy,
                status="unknown",
            )
        elif not (route.hops[0].is_known or _offered(updates, upgrade) or _has_data(snapshot)):
            yield from _nothing_to_judge(updates, route)
        for name in _offers_to_judge(updates, upgrade, route):
            yield from _of_offer(snapshot, updates, name, route)
        if snapshot.options[GRAPH_DATA] and upgrade.is_okd:
            yield Note("The graph data is not used, because it covers OpenShift's releases and this cluster runs OKD.")
        for hop in route.hops:
            for found in _of_hop(snapshot, updates, hop, route):
                yield replace(found, hop=hop.ends) if isinstance(found, Finding) and len(route.hops) > 1 else found


def _has_data(snapshot: Snapshot) -> bool:
    return bool(snapshot.options[GRAPH_DATA]) and not snapshot.upgrade.is_okd


def _offered(updates: KnownUpdates, upgrade: Upgrade) -> list[str]:
    """The offers that would do as the next update."""
    stop = upgrade.next_stop
    return [name for name in patches_of(stop.release, updates.offers) if stop.covers(Version.parse(name))]


def _nothing_to_judge(updates: KnownUpdates, route: Route) -> Iterator[Note]:
    """That the update is not offered is for target_not_offered to weigh, so that one waiver settles it."""
    yield NOT_APPLICABLE
    if updates.version.condition("RetrievedUpdates"):
        yield Note(
            f"The known risks of {route.hops[0].end} were not checked, because the cluster is not offered that "
            f"update. To check them, set {GRAPH_DATA}, or set {UPDATE_GRAPH} to a graph that has the update."
        )


def _offers_to_judge(updates: KnownUpdates, upgrade: Upgrade, route: Route) -> list[str]:
    """The target, if the cluster is offered it with a warning. Of a whole release, any clean patch will do."""
    conditional = updates.version.conditional_updates
    best = min(_offered(updates, upgrade), key=lambda name: updates.cost(updates.start, name), default="")
    names = dict.fromkeys((best, route.hops[0].end))
    return [name for name in names if name in updates.offers and name in conditional]


def _way_out(updates: KnownUpdates, route: Route, name: str) -> str:
    if route.is_known and len(route.hops) > 1 and route.hops[0].end != name and not route.nearest_clean:
        return f"Follow the route, which goes to {route.hops[0].end} first and avoids the risk."
    if not (clean := route.nearest_clean):
        return "Wait for a recommended release, or decide whether you can accept the risks."
    why = "is recommended" if clean in updates.version.available_updates else "has no risk that applies to this cluster"
    return f"Go to {clean}, which {why}."


def _of_offer(snapshot: Snapshot, updates: KnownUpdates, name: str, route: Route) -> Iterator[Finding | Note]:
    offer: ConditionalUpdate = updates.version.conditional_updates[name]
    cost, verdict = updates.cost(updates.start, name), offer.recommended
    if verdict.is_true:
        return
    if not (cost.exposed or cost.in_doubt):
        yield Note(
            f"The cluster could not evaluate the risks of {name}, but its monitoring now shows that none applies. "
            "Until the cluster evaluates the risks again, oc adm upgrade needs --allow-not-recommended."
        )
        return
    evidence = verdict.as_evidence()[:1] if verdict else []
    for risk in offer.risks.values():
        exposed = None if verdict.is_false else risk_exposure.exposure(snapshot, risk)
        if not exposed or exposed.applies is not False:
            evidence += [f"{risk.name}: {risk.description}", *(exposed.as_evidence() if exposed else ())]
    summary = f"The update {'is not recommended' if cost.exposed else 'has risks that the cluster could not evaluate'}."
    risks = tuple(updates.held_against(updates.start, name)) or offer.held_against
    finding = Finding(
        object=name,
        summary=summary,
        evidence=evidence,
        remedy=_way_out(updates, route, name),
        waivable=True,
        risks=risks,
    )
    yield finding if cost.exposed else replace(finding, status="unknown")


def _of_hop(snapshot: Snapshot, updates: KnownUpdates, hop: RouteHop, route: Route) -> Iterator[Finding | Note]:
    judged: set[str] = set()
    if updates.is_offered(hop.start, hop.end):
        offer = updates.version.conditional_updates.get(hop.end)
        is_decided = offer and (
            offer.recommended.status in ("True", "False") or not updates.cost(hop.start, hop.end).in_doubt
        )
        judged = set(offer.risks) if offer and is_decided else set()
    else:
        remedy = (
            f"Go to {route.nearest_clean}, which has no risk that applies to this cluster. "
            "Or accept this risk with a waiver."
        )
        for risk in updates.open_risks(hop.start, hop.end):
            judged.add(risk.name)
            yield from risk_exposure.findings_of(
                snapshot,
                risk,
                hop.end,
                f"For an update from {hop.start}",
                remedy if route.nearest_clean else risk_exposure.ACCEPT,
            )
    if _has_data(snapshot):
        yield from graph_data.judge(snapshot, hop, judged)


RULE = KnownRisk()
