"""A team's page has the evidence about the team's own objects, and none of the platform's logs."""

from dataclasses import replace
from types import SimpleNamespace

from lab.cases.troubles import AT_REST, crashing, degraded, pod
from plugins.plugin_utils.report import teams, wording
from plugins.plugin_utils.verdict.entries import CommandEntry, FindingEntry
from plugins.plugin_utils.verdict.root_causes import by_root_cause

LOGGED = "error: the proxy at 10.0.0.7 refuses"


def page_of(finding, monkeypatch):
    monkeypatch.setattr(wording, "to_do_with_own_login", lambda *_: [])
    entry = FindingEntry.of(replace(finding, namespaces=("shop",)), "open", [])
    entry.owners = ["web"]
    assert LOGGED in "".join(entry.evidence)
    unchecked = {"errors": [], "unread": [], "skipped_rules": [], "unstudied": []}
    cluster = SimpleNamespace(name="prod", time="", owners={"shop": "web"}, findings=[entry], **unchecked)
    ((_, page),) = teams.pages([cluster])
    return page


def test_neither_a_findings_own_chain_nor_its_symptoms_bring_a_log(diagnose, monkeypatch):
    objects = {"clusteroperators": [degraded()], "pods": [pod(container=crashing("exit"))]}
    (traced,) = diagnose(AT_REST, logs={"dns-5d8f-a": f"{LOGGED}\n"}, **objects)
    page = page_of(traced, monkeypatch)
    assert ("Evidence" in page, "10.0.0.7" in page) == (True, False)

    own = {"evidence": ["It covers two pods."], "platform_evidence": [], "root": "", "symptom_of": ()}
    budget = replace(traced, rule="pdb_blocks_drain", object="shop/db", **own)
    (joined,) = by_root_cause([replace(traced, symptom_of=("pdb_blocks_drain",)), budget])
    page = page_of(joined, monkeypatch)
    assert ("It covers two pods." in page, "10.0.0.7" in page) == (True, False)


def test_a_finding_that_many_clusters_have_is_given_once_with_each_clusters_command():
    command = CommandEntry("Scale it", ["oc", "scale", "deployment/db"], "")
    words = ("It allows no disruption.", "It stalls.", ["It covers one pod."], "Add a replica.", "")
    finding = FindingEntry("pdb_blocks_drain", "shop/db", "open", "stalls_update", *words, [], True, None, [], None)
    finding = replace(finding, owners=["web"], namespaces=("shop",), team_evidence=[0], commands=[command])
    odd = replace(finding, instructions="Add a replica.", evidence=["It covers no pod."])
    common = {"errors": [], "unread": [], "unstudied": [], "skipped_rules": 0, "time": "", "gathered": None}
    clusters = [
        SimpleNamespace(name=f"site-{n}", server=f"https://{n}", owners={"shop": "web"}, findings=[found], **common)
        for n, found in enumerate([odd, *[replace(finding, instructions="Add a replica.")] * 28])
    ]
    ((_, page),) = teams.pages(clusters)
    assert [page.count(part) for part in ("### 29 clusters: shop/db", "Add a replica", "no disruption")] == [1, 1, 1]
    assert f"**Clusters:** {', '.join(cluster.name for cluster in clusters)}" in page
    assert (page.count("deployment/db"), "It covers no pod. (on site-0)" in page) == (29, True)
