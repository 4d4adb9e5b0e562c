"""Failed reads: one block for each cause, and what they do to the verdict."""

import ast
import re
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from lab.playbooks import ROOT, VALIDATOR
from plugins.plugin_utils.access import waits
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.codec import decode, encode
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.journal.events import Decided, Opened
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import Decision, decision
from plugins.plugin_utils.model.playbooks import ASSESS, REMEDIATE
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import full_summary, junit, markdown, next_steps, page, short_summary
from plugins.plugin_utils.report.next_command import CommandLine
from plugins.plugin_utils.verdict import assessment

VERSIONS = ["4.16.9", "4.17"]
SERVER = "https://api.lab.invalid:6443"
ACCESS = Access("oc", "/home/me/my config", "", named=True, timeout=1)
SESSION = Session("c", ACCESS, SERVER, "0b1c5e52-6c0e", Upgrade.from_json(VERSIONS), [], [], [], {})
FORBIDDEN = ApiError(403, "forbidden")


@pytest.fixture(autouse=True)
def no_retries(monkeypatch):
    monkeypatch.setattr(waits, "RETRY_PAUSES", ())


def report_of(snapshots, session=SESSION, playbook=ASSESS):
    """Through the text forms, as in a playbook."""
    answers = [decision(RULES[rule], Snapshot.loads(each.dumps())) for each in snapshots for rule in each.rules]
    decided = Decided(decode(list[Decision], encode(answers)))
    opened = Opened("c", "", session, {answer.rule: "unknown" for answer in answers})
    report = assessment.report([[opened, decided]], playbook, check_mode=False)
    VALIDATOR.validate(encode(report))
    return report


@pytest.fixture
def assessed(filled):
    def assess(*rules, playbook=ASSESS, **objects):
        return report_of([filled(rule, VERSIONS, **objects) for rule in rules], playbook=playbook)

    return assess


@pytest.fixture
def gathered(tmp_path):
    (tmp_path / "namespaces/a/core").mkdir(parents=True)
    (tmp_path / "namespaces/a/core/pods.yaml").write_text("items: []")
    rules = ["cluster_role", "daemonset_pods", "namespace_terminating", "pdb_blocks_drain"]
    options = {name: option.default for rule in rules for name, option in RULES[rule].options.items()}
    return reader.fill(Snapshot(SESSION.upgrade, rules, options), GatherApi(tmp_path))


def test_all_that_a_gather_lacks_is_told_once_in_each_format(gathered):
    report = report_of([gathered])
    (cluster,) = report.clusters
    (entry,) = cluster.not_checked
    assert (entry.cause, [rule.rule for rule in entry.rules]) == ("not_gathered", gathered.rules)
    assert {"daemonsets", "namespaces", "poddisruptionbudgets"} <= set(entry.resources)
    assert shlex.split(entry.command) == ["sh", str(ROOT / "deploy/collect.sh"), entry.gather]
    # The change request, which comes before the findings, names each gap too.
    details = (markdown.render(report).partition("## Changes before")[2], page.render(report).partition("<main>")[2])
    for text in (full_summary.render(cluster, ASSESS), short_summary.render(cluster, ASSESS), *details):
        assert [text.count(part) for part in (entry.summary, entry.command, "oc adm inspect")] == [1, 1, 0]
    assert all("PodDisruptionBudget" in text for text in (full_summary.render(cluster, ASSESS), *details))


def test_programs_still_find_the_unknown_findings_and_states(gathered):
    (cluster,) = encode(report_of([gathered]))["clusters"]
    assert {(f["rule"], f["status"]) for f in cluster["findings"]} == {(rule, "unknown") for rule in gathered.rules}
    assert {cluster["verdict"], *(cluster["rules"][rule] for rule in gathered.rules)} == {"unknown"}


def test_the_new_gather_gets_an_unused_directory_and_is_assessed_next(gathered, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "full-gather-0b1c5e52").mkdir()
    (cluster,) = report_of([gathered]).clusters
    next_steps.add(cluster, CommandLine({"extra_vars": ("remediation_must_gather=a.tar",)}, [], ASSESS), ASSESS, "")
    new = tmp_path / "full-gather-0b1c5e52-2"
    assert shlex.split(cluster.not_checked[0].command)[-1] == str(new)
    assert shlex.split(cluster.next[0].command)[2:] == ["-e", f"remediation_must_gather={new}"]


@pytest.mark.parametrize(
    ("code", "playbook", "cause", "command"),
    [
        (403, ASSESS, "forbidden", ["oc", "apply", f"--server={SERVER}", "-f", f"{ROOT}/deploy/assess.yaml"]),
        (403, REMEDIATE, "forbidden", ["oc", "apply", f"--server={SERVER}", "-f", f"{ROOT}/deploy/remediate.yaml"]),
        (401, ASSESS, "logged_out", ["env", "KUBECONFIG=/home/me/my config", "oc", "login", SERVER]),
        (503, ASSESS, "unanswered", []),
        (0, ASSESS, "unanswered", []),
        (422, ASSESS, "unusable", []),
    ],
)
def test_the_cause_follows_from_the_status_and_not_from_the_words(assessed, code, playbook, cause, command):
    error = ApiError(code, "forbidden: the gather did not answer")
    (entry,) = assessed("node_not_ready", playbook=playbook, api_nodes=error).clusters[0].not_checked
    assert (entry.cause, shlex.split(entry.command or ""), entry.resources) == (cause, command, ["nodes"])


def test_two_causes_are_two_blocks_and_a_servers_words_stay_text(assessed):
    broken = ApiError(500, "<b>down</b>\x1b[2J")
    report = assessed("node_not_ready", "namespace_terminating", api_nodes=broken, namespaces=FORBIDDEN)
    blocks = [(entry.cause, [rule.rule for rule in entry.rules]) for entry in report.clusters[0].not_checked]
    assert blocks == [("forbidden", ["namespace_terminating"]), ("unanswered", ["node_not_ready"])]
    for text in (full_summary.render(report.clusters[0], ASSESS), markdown.render(report), page.render(report)):
        assert ("down" in text, "\x1b" in text) == (True, False)
    assert "<b>" not in page.render(report) + markdown.render(report)


@pytest.mark.parametrize(("can_block", "verdict", "errors"), [(False, "ready", "0"), (True, "unknown", "2")])
def test_an_unread_rule_leaves_the_verdict_alone_only_if_it_cannot_block(
    assessed, monkeypatch, can_block, verdict, errors
):
    monkeypatch.setattr(type(RULES["namespace_terminating"]), "can_block", can_block)
    report = assessed("namespace_terminating", namespaces=FORBIDDEN)
    (cluster,) = report.clusters
    assert (cluster.verdict, cluster.rules["namespace_terminating"]) == (verdict, "unknown")
    assert ElementTree.fromstring(junit.render(report)).get("errors") == errors
    assert ("verdict does not depend" in full_summary.render(cluster, ASSESS)) == (not can_block)


def test_a_defect_in_a_rule_of_advice_is_not_passed_over(assessed, monkeypatch, defects):
    monkeypatch.setattr(RULES["namespace_terminating"], "decide", lambda snapshot: {}["typo"])
    (cluster,) = assessed("namespace_terminating").clusters
    assert (cluster.verdict, cluster.not_checked, "KeyError" in defects.pop()) == ("unknown", [], True)


@pytest.mark.parametrize("rule", [rule for rule in RULES.values() if rule.only_advises], ids=lambda rule: rule.id)
def test_a_rule_of_advice_that_names_a_blocking_effect_declares_can_block(rule):
    """In its own module, or in a helper that it takes something from and that makes findings."""
    own = sys.modules[type(rule).__module__]
    names = {getattr(used, "__module__", getattr(used, "__name__", "")) for used in vars(own).values()}
    helpers = [sys.modules[name] for name in names if re.search(r"\.(checks|cluster|declared)\.", name)]
    helpers = [module for module in helpers if hasattr(module, "Finding")]
    nodes = [node for module in (own, *helpers) for node in ast.walk(ast.parse(Path(module.__file__).read_text()))]
    constants = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert not constants & {"blocks_update", "blocks_minor_update", "stalls_update"}, "Set can_block = True"
