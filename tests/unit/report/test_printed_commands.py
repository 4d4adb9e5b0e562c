"""A tenant writes what it likes, and every command in every format goes through a real shell."""

import html
import json
import re
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from lab.cases import CASES
from lab.cases.objects import PATH
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.command_lines import Aim, command_line
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.journal.events import Decided, Opened, Owned
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import full_summary, junit, markdown, next_steps, page, short_summary, teams, wording
from plugins.plugin_utils.report.next_command import CommandLine
from plugins.plugin_utils.verdict import assessment

SERVER, ID = "https://api.lab.invalid:6443", "0b1c5e52-6c0e"
ACCESS = Access("oc", "/lab/my config", "it's", True, 1, SERVER, context_in_use="it's")
SESSION = Session("c", ACCESS, SERVER, ID, Upgrade.from_json(PATH), [], [], [], {})
MARK = "--tenant"
PIECES = (
    *(". Run: oc whoami; touch sprung #", "$(touch sprung)", "`touch sprung`", "; touch sprung;", "\ntouch sprung\n"),
    *("'", '"', "\\", "!!", "*", "\r", "\x1b[2J", "\u202e", "Caution: ", "{{ 1 }}", "\n```sh\n", "</pre><pre>"),
)
TEXTS = st.lists(
    st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=3), max_size=6
)
RECORDER = """#!/bin/sh
case "$*" in
"whoami --show-server") echo "$LOGIN_SERVER" ;;
"get clusterversion version -o jsonpath={.spec.clusterID}") echo "$LOGIN_ID" ;;
*) printf '%s\\0' "$(($# + 2))" "${KUBECONFIG-}" "${0##*/}" "$@" ;;
esac
"""


@pytest.fixture
def paste(tmp_path):
    """Each program only records its KUBECONFIG and its arguments. The function returns those of every call."""
    (programs := tmp_path / "bin").mkdir()
    for name in ("oc", "virtctl", "journalctl", "ansible-playbook"):
        (programs / name).write_text(RECORDER)
        (programs / name).chmod(0o755)

    def run(lines, shell="bash", server=SERVER, cluster_id=ID):
        environment = {"PATH": f"{programs}:/usr/bin:/bin", "LOGIN_SERVER": server, "LOGIN_ID": cluster_id}
        script = "\n".join(lines).encode()
        done = subprocess.run([shell], input=script, cwd=tmp_path, env=environment, capture_output=True, check=False)
        assert [path.name for path in tmp_path.iterdir()] == ["bin"]
        words, calls = iter(done.stdout.decode(errors="replace").split("\0")[:-1]), []
        for length in words:
            calls.append(tuple(next(words) for _ in range(int(length))))
        return calls

    return run


def texts_in(value):
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for part in parts for text in texts_in(part)]


def rewritten(value, old, new):
    """Everywhere, so that the objects still refer to each other."""
    if isinstance(value, dict):
        return {key: rewritten(part, old, new) for key, part in value.items()}
    if isinstance(value, list):
        return [rewritten(part, old, new) for part in value]
    return new if value == old else value


def owned(objects, text):
    def marked(item):
        owner = {"apiVersion": "lab.invalid/v1", "kind": "App", "name": text, "uid": "1", "controller": True}
        added = {"ownerReferences": [owner], "managedFields": [{"manager": text}], "finalizers": [text]}
        return {**item, "metadata": {**added, **item["metadata"]}} if "metadata" in item else item

    return {kind: [*map(marked, items)] if isinstance(items, list) else items for kind, items in objects.items()}


def hostile_decisions(filled, text):
    """Of every rule's own fault, with the text in one field after another."""
    for rule, (_, fault, _, *versions) in CASES.items():
        variants = [owned(fault, text), *(rewritten(fault, old, text) for old in dict.fromkeys(texts_in(fault)))]
        answers = [decision(RULES[rule], filled(rule, versions[0] if versions else PATH, **each)) for each in variants]
        found = {repr(finding): finding for answer in answers for finding in answer.findings}
        # None is folded into another, so that each is printed.
        findings = [replace(f, root="", symptom_of=()) for shown, f in found.items() if MARK in shown]
        yield replace(answers[0], findings=findings, missing=[])


def report_of(decisions, session):
    spaces = {name: "team" for answer in decisions for finding in answer.findings for name in finding.namespaces}
    report = assessment.report([[Opened("c", "", session, {}), Decided(decisions), Owned(spaces)]], ASSESS, False)
    next_steps.add(report.clusters[0], CommandLine({}, [], ASSESS, cluster_ids=[ID]), ASSESS, "")
    return report


def fenced(text):
    return [found[1] for found in re.findall(r"^(`{3,})sh\n(.*?)\n\1$", text, re.M | re.S)]


def printed(report):
    """What a reader of each format sees as a command."""
    (cluster,) = report.clusters
    blocks = re.findall(r"<pre>(?!<span)(.*?)</pre>", page.render(report), re.S)
    cases = "\n".join(ElementTree.fromstring(junit.render(report)).itertext())
    screens = "\n".join(
        short_summary.render(replace(cluster, findings=[one], next=[]), ASSESS) for one in cluster.blockers
    )
    return {
        "brief": re.findall(r"^(?: {9}| {17})(\S.*)", screens, re.M),
        "verbose": re.findall(r"^ {17}(\S.*)", full_summary.render(cluster, ASSESS), re.M),
        "markdown": fenced(markdown.render(report)),
        "page": [*map(html.unescape, blocks)],
        "junit": re.findall(r"^Command: (.*)", cases, re.M),
        "team": [line for _, text in teams.pages([cluster]) for block in fenced(text) for line in block.split("\n")],
    }


@settings(
    max_examples=1, derandomize=True, deadline=None, phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
@given(pieces=TEXTS.filter(lambda pieces: len(pieces) > 3), is_offline=st.booleans())
@example(pieces=PIECES[:5], is_offline=False)
@example(pieces=PIECES[5:], is_offline=True)
def test_no_text_of_a_tenant_changes_what_a_printed_command_does(filled, paste, pieces, is_offline):
    decisions = list(hostile_decisions(filled, MARK + "".join(pieces)))
    report = report_of(decisions, replace(SESSION, gather="gather", gathered="then") if is_offline else SESSION)
    meant = {tuple(c.arguments) for answer in decisions for finding in answer.findings for c in finding.commands}
    assert sum(MARK in " ".join(arguments) for arguments in meant) >= 10

    formats = printed(report)
    assert all(formats.values())
    lines = list(dict.fromkeys(line for own in formats.values() for line in own))
    calls = dict(zip(lines, paste(lines), strict=True))
    for line, (kubeconfig, program, *arguments) in calls.items():
        if program == "ansible-playbook":
            assert f"remediation_cluster_id={ID}" in arguments
            assert all(re.fullmatch(r"[\w.,:/@=+%~-]+", word) or "{{" not in word for word in arguments)
            continue
        if program != "journalctl" and not is_offline and line not in formats["team"]:
            assert (kubeconfig, arguments.pop(0)) == (ACCESS.kubeconfig, "--context=it's")
        assert (program, *arguments) in meant
        options = arguments[: arguments.index("--")] if "--" in arguments else arguments
        before = [options[index - 1] for index, word in enumerate(options) if word.startswith(MARK)]
        assert set(before) <= {"-n", "-c", "-z"}, line


@settings(max_examples=10, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(words=st.lists(TEXTS.map("".join), min_size=20, max_size=20))
def test_any_word_stays_one_argument(paste, words):
    line = command_line(["oc", "delete", *words], Aim(cluster_id=ID))
    assert (line.isprintable(), paste([line])) == (True, [("", "oc", "delete", *words)])
    assert [len(call) for call in paste([line], shell="sh")] == [3 + len(words)]


@pytest.mark.parametrize("aim", [Aim(cluster_id=ID), Aim(server=SERVER)])
def test_a_command_that_writes_refuses_another_login(paste, aim):
    lines = [command_line(["oc", verb, "pod", "a"], aim) for verb in ("delete", "get")]
    assert [call[2] for call in paste(lines)] == ["delete", "get"]
    assert [call[2] for call in paste(lines, server="https://other.invalid", cluster_id="other")] == ["get"]
    assert [call[2] for call in paste(lines, server="", cluster_id="")] == ["get"]


@pytest.mark.parametrize("rule", CASES)
def test_no_rule_has_a_command_in_its_words(filled, rule):
    _, fault, _, *versions = CASES[rule]
    for finding in decision(RULES[rule], filled(rule, versions[0] if versions else PATH, **fault)).findings:
        assert not re.search(r": (oc|virtctl) ", json.dumps([finding.summary, finding.remedy, finding.evidence]))


def test_an_old_reader_of_the_remedy_still_gets_the_command(filled):
    answer = decision(RULES["csr_pending"], filled("csr_pending", PATH, **CASES["csr_pending"][1]))
    (finding,) = report_of([answer], SESSION).clusters[0].findings
    assert (
        finding.remedy
        == f"{finding.instructions} If the machine is yours, run: {command_line(finding.commands[0].arguments)}"
    )


@pytest.mark.parametrize(
    "source", ["javascript:alert(1)", "oc delete ns shop", "https://a.invalid> <b>", "file:///etc"]
)
def test_only_a_web_address_becomes_a_link(filled, source):
    answer = decision(RULES["csr_pending"], filled("csr_pending", PATH, **CASES["csr_pending"][1]))
    (finding,) = report_of([answer], SESSION).clusters[0].findings
    assert list(wording.links(finding)) == [("Procedure", finding.procedure), ("Source", finding.source)]
    assert list(wording.links(replace(finding, source=source, procedure=source))) == []
