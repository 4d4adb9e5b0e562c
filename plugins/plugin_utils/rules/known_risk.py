"""The update to the target has a known risk, by the update service or by a copy of its data."""

from collections.abc import Iterator
from contextlib import suppress

from ..analysis.kinds import NODES, VERSION
from ..analysis.rule_bases import Explained
from ..analysis.update import graph_risks
from ..base.conditions import condition, told
from ..base.objects import Json, dig
from ..base.text import first_line
from ..base.versions import Release, Upgrade, Version
from ..inputs import graph_data
from ..model.findings import Finding, Note
from ..model.rule import Option
from ..model.snapshot import Read, Snapshot


class KnownRisk(Explained):
    id = "known_risk"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/recommendedupdate.go"
    effect = "blocks_update"
    impact = "The update is not recommended, and oc adm upgrade refuses it unless it is told to accept the risk."
    since = (4, 10)
    options = {graph_data.VARIABLE: Option(graph_data.located, "")}
    resources = (VERSION, NODES)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        """The graph's data goes further back than conditional updates do."""
        return upgrade.version.release >= ((4, 1) if options.get(graph_data.VARIABLE) else self.since)

    def reads(self, snapshot: Snapshot) -> Iterator[Read]:
        yield VERSION
        if snapshot.options[graph_data.VARIABLE]:
            yield from graph_risks.reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        version, upgrade = snapshot.one(VERSION), snapshot.upgrade
        if upgrade.target == upgrade.in_progress:
            return
        has_data = snapshot.options[graph_data.VARIABLE]
        if condition(version, "RetrievedUpdates").get("status") == "False" and not has_data:
            yield Note(f"With no update service the cluster knows of no risks. Set {graph_data.VARIABLE} to see them.")
        # The cluster knows only of the first hop.
        release = min(upgrade.target.release, upgrade.after(upgrade.start))
        offered = _of(
            release, {entry.get("version"): entry for entry in dig(version, "status", "availableUpdates", default=[])}
        )
        listed = dig(version, "status", "conditionalUpdates", default=[])
        conditional = _of(release, {dig(entry, "release", "version"): entry for entry in listed})
        risky = {name: entry for name, entry in conditional.items() if _verdict(entry).get("status") != "True"}
        safe = list(_of(release, {name: {} for name in (*offered, *conditional) if name not in risky}))
        is_exact = upgrade.target.patch is not None and upgrade.target.release == release
        # Of a whole release, any recommended patch will do.
        chosen = str(upgrade.target) if is_exact else "" if safe else next(iter(risky), "")
        if chosen in risky:
            verdict = _verdict(risky[chosen])
            risks = [
                f"{risk.get('name')}: {first_line(str(risk.get('message')))} {risk.get('url')}"
                for risk in risky[chosen].get("risks") or ()
            ]
            remedy = (
                f"Go to {safe[0]}, which is recommended."
                if safe
                else "Wait for a recommended release, or weigh the risks."
            )
            is_known = verdict.get("status") == "False"
            summary = (
                f"The update {'is not recommended' if is_known else 'has risks that the cluster could not evaluate'}."
            )
            evidence = [*(told(verdict)[:1] if verdict else ()), *risks]
            yield Finding(chosen, summary, evidence, [], remedy, "open" if is_known else "unknown", waivable=True)
        if has_data:
            own = conditional.get(str(upgrade.target), {})
            is_evaluated = _verdict(own).get("status") in ("True", "False")
            evaluated = {risk.get("name") for risk in own.get("risks") or () if is_evaluated}
            yield from graph_risks.judge(snapshot, release, str(upgrade.target) if is_exact else "", evaluated)


def _verdict(update: Json) -> Json:
    return condition({"status": update}, "Recommended")


def _of(release: Release, updates: dict[str, Json]) -> dict[str, Json]:
    """Newest first."""
    patches = {}
    for name in updates:
        with suppress(ValueError):
            if (parsed := Version.parse(str(name))).release == release:
                patches[name] = parsed.patch or 0
    return {name: updates[name] for name in sorted(patches, key=patches.__getitem__, reverse=True)}


RULE = KnownRisk()
