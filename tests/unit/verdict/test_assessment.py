import shlex
from dataclasses import replace

import pytest

from plugins.plugin_utils.journal.events import (
    Changed,
    ChangeOutcome,
    Decided,
    Failed,
    InstallerRun,
    Opened,
    RecordsListed,
)
from plugins.plugin_utils.model.decisions import Decision, WeighedFinding
from plugins.plugin_utils.model.playbooks import ASSESS, REMEDIATE, RESTORE
from plugins.plugin_utils.report import full_summary
from plugins.plugin_utils.report.next_command import CommandLine
from plugins.plugin_utils.verdict import assessment

OPENED = Opened("c", "", None, {"cluster_role": "unknown"})
FINDING = WeighedFinding(
    object="node/driver",
    summary="text",
    rule="cluster_role",
    impact="",
    source="",
    effect="stalls_update",
    blocking=True,
)
UNREAD = replace(FINDING, object="cluster", status="unknown", is_unread=True)


def decided(*findings, complete=True):
    return Decided([Decision("cluster_role", "found" if findings else "clear", complete, list(findings), [])])


def changed(status="applied", unread=()):
    return Changed(FINDING, ChangeOutcome("fix", "Do it", None, None, False, status), list(unread))


@pytest.mark.parametrize(
    ("events", "verdict", "statuses"),
    [
        ([], "unknown", []),
        ([decided()], "ready", []),
        ([decided(), Failed("x")], "unknown", []),
        ([decided(), RecordsListed([], "forbidden")], "unknown", []),
        ([decided(), InstallerRun("3.6", "succeeded", started="x")], "unknown", []),
        ([decided(replace(FINDING, effect="advice", blocking=False))], "ready", ["open"]),
        ([changed(), decided()], "ready", ["fixed"]),
        ([changed(), decided(FINDING)], "blocked", ["open"]),
        ([changed("planned"), decided()], "ready", []),
        ([changed("failed"), decided()], "unknown", ["unknown"]),
        ([changed(), decided(UNREAD)], "unknown", ["unknown", "unknown"]),
        ([changed(unread=["cluster: text"]), decided(UNREAD)], "unknown", ["unknown", "fixed"]),
        ([decided(), changed()], "unknown", ["unknown"]),
        ([changed(), decided(complete=False)], "unknown", ["unknown"]),
        ([changed(), decided(replace(FINDING, object="node", status="unknown"))], "unknown", ["unknown", "unknown"]),
    ],
)
def test_only_a_fresh_complete_read_makes_fixed_or_ready(events, verdict, statuses):
    cluster = assessment.cluster([OPENED, *events])
    assert (cluster.verdict, [finding.status for finding in cluster.findings]) == (verdict, statuses)


def test_cluster_text_cannot_draw_on_the_terminal():
    hostile = "a\x1b[2J\r\nCluster c: READY\u202e"
    cluster = assessment.cluster(
        [OPENED, decided(replace(FINDING, object=hostile, summary=hostile, evidence=[hostile]))]
    )
    lines = full_summary.render(cluster, ASSESS).split("\n")
    assert all(line.isprintable() for line in lines)
    assert [line for line in lines if line.startswith("Cluster")] == ["Cluster c: BLOCKED"]


def on_the_terminal(*evidence):
    findings = [replace(FINDING, object=f"object-{number}", evidence=lines) for number, lines in enumerate(evidence)]
    return " ".join(full_summary.render(assessment.cluster([OPENED, decided(*findings)]), ASSESS).split())


def numbered(word, total):
    return [f"{word}-{number}." for number in range(total)]


@pytest.mark.parametrize(("before", "after"), [(0, 0), (200, 0), (200, 3)])
def test_the_cause_at_the_end_of_a_chain_is_printed_whole(before, after):
    cause = "0/6 nodes are available: " + "a long reason, " * 60 + "insufficient memory."
    text = on_the_terminal([*numbered("pod", before), *numbered("step", 14), cause, *numbered("remark", after)])
    assert all(line in text for line in (*numbered("step", 14), cause))
    assert ("more in report.json" in text) == bool(before)


def test_findings_with_one_summary_each_keep_their_cause_and_a_crowd_is_cut_short():
    chains = [[*numbered(f"step-{number}", 14), f"cause-{number}."] for number in range(300)]
    text = on_the_terminal(*chains)
    assert all(line in text for line in (*chains[0], "object-1, the evidence ends: cause-1.", "cause-12."))
    assert ("cause-13." in text, "299 more findings" in text) == (False, True)


def test_the_next_command_repeats_settings_and_no_other_variable():
    extra = (
        "remediation_context=prod",
        "vault_password=hunter2",
        "remediation_oc=oc token=x",
        "@vars.yml",
        '{"flexvolume_drivers": ["a/b"]}',
    )
    given = {"args": ("up/playbooks/assess.yml",), "inventory": ("hosts", "/etc/ansible/hosts"), "extra_vars": extra}
    words = shlex.split(CommandLine(given, ["/etc/ansible/hosts"], ASSESS).running(RESTORE))
    assert words[1:] == [
        "up/playbooks/restore.yml",
        "-i",
        "hosts",
        "-e",
        extra[0],
        "-e",
        "remediation_oc=oc",
        "-e",
        extra[3],
        "-e",
        extra[4],
    ]


@pytest.mark.parametrize(
    ("extra", "repeated"),
    [
        (
            '{"cluster_role_grants": [{"subject": {"name": "a"}}]}',
            '{"cluster_role_grants": [{"subject": {"name": "a"}}]}',
        ),
        ("{remediation_target_version: '4.20', token: x}", '{"remediation_target_version": "4.20"}'),
        ('token=x remediation_kubeconfig="my files/prod"', 'remediation_kubeconfig="my files/prod"'),
    ],
)
def test_the_next_command_loses_no_setting(extra, repeated):
    assert shlex.split(CommandLine({"extra_vars": (extra,)}, [], ASSESS).running(REMEDIATE))[2:] == ["-e", repeated]
