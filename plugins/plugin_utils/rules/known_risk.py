"""The update to the target has a known risk, by the update service or by a copy of its data."""

from collections.abc import Iterator
from dataclasses import replace

from ..analysis.kinds.cluster_version import VERSION, cluster_version
from ..analysis.kinds.nodes import NODES
from ..analysis.rule_bases import Explained
from ..analysis.update import graph_risks
from ..analysis.update.graph_risks import GRAPH_DATA
from ..base.objects import Json
from ..base.versions import Upgrade, patches_of
from ..model.findings import Finding, Note
from ..model.reads import Reads
from ..model.snapshot import Snapshot


class KnownRisk(Explained):
    id = "known_risk"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/recommendedupdate.go"
    effect = "blocks_update"
    impact = "The update is not recommended, and oc adm upgrade refuses it unless it is told to accept the risk."
    since = (4, 10)
    options = graph_risks.OPTION
    resources = (VERSION, NODES)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        """The graph's data goes further back than conditional updates do."""
        return upgrade.version.release >= ((4, 1) if options.get(GRAPH_DATA) else self.since)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield VERSION
        if snapshot.options[GRAPH_DATA] and not snapshot.upgrade.is_okd:
            yield from graph_risks.reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        version, upgrade = cluster_version(snapshot), snapshot.upgrade
        if upgrade.target in (upgrade.version, upgrade.in_progress):
            return
        # The cluster knows only of the first hop.
        release = upgrade.next_stop.release
        conditional = version.conditional_updates
        risky = [name for name in patches_of(release, conditional) if not conditional[name].recommended.is_true]
        safe = [name for name in patches_of(release, (*version.available_updates, *conditional)) if name not in risky]
        is_exact = upgrade.next_stop.patch is not None
        # Of a whole release, any recommended patch will do.
        chosen = str(upgrade.target) if is_exact else "" if safe else next(iter(risky), "")
        if chosen in risky:
            verdict = conditional[chosen].recommended
            risks = [f"{name}: {description}" for name, description in conditional[chosen].risks.items()]
            remedy = (
                f"Go to {safe[0]}, which is recommended."
                if safe
                else "Wait for a recommended release, or weigh the risks."
            )
            is_known = verdict.is_false
            summary = (
                f"The update {'is not recommended' if is_known else 'has risks that the cluster could not evaluate'}."
            )
            evidence = [*(verdict.as_evidence()[:1] if verdict else ()), *risks]
            finding = Finding(chosen, summary, evidence, [], remedy, "open" if is_known else "unknown", waivable=True)
            yield replace(finding, risks=conditional[chosen].held_against)
        if snapshot.options[GRAPH_DATA] and upgrade.is_okd:
            yield Note("The graph data is not used: it has OpenShift's releases, and this cluster runs OKD.")
        elif snapshot.options[GRAPH_DATA]:
            own = conditional.get(str(upgrade.target))
            evaluated = set(own.risks) if own and own.recommended.status in ("True", "False") else set()
            yield from graph_risks.judge(snapshot, release, str(upgrade.target) if is_exact else "", evaluated)


RULE = KnownRisk()
