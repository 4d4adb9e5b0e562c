"""A team's page has the evidence about the team's own objects, and none of the platform's logs."""

from dataclasses import replace
from types import SimpleNamespace

from lab.cases.troubles import AT_REST, crashing, degraded, pod
from plugins.plugin_utils.report import teams, wording
from plugins.plugin_utils.verdict.entries import FindingEntry
from plugins.plugin_utils.verdict.root_causes import by_root_cause

LOGGED = "error: the proxy at 10.0.0.7 refuses"


def page_of(finding, monkeypatch):
    monkeypatch.setattr(wording, "to_do_with_own_login", lambda *_: [])
    entry = FindingEntry.of(replace(finding, namespaces=("shop",)), "open", [])
    entry.owners = ["web"]
    assert LOGGED in "".join(entry.evidence)
    unchecked = {"errors": [], "unread": [], "skipped_rules": []}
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
