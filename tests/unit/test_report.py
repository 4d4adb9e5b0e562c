import shlex

import pytest

from plugins.plugin_utils.report import document, summary
from plugins.plugin_utils.report.next_command import next_command

OPENED = {"kind": "opened", "name": "c", "session": None, "states": {"cluster_role": "unknown"}}
FINDING = dict.fromkeys(document.FINDING_FIELDS, "text") | {
    "rule": "cluster_role",
    "object": "node/driver",
    "status": "open",
    "effect": "stalls_update",
    "blocking": True,
    "evidence": [],
    "changes": [],
}


def decided(*findings, complete=True):
    state = "found" if findings else "clear"
    return {
        "kind": "decided",
        "decisions": [
            {"rule": "cluster_role", "state": state, "complete": complete, "findings": findings, "notes": []}
        ],
    }


def changed(status="applied"):
    change = document.change({"description": "Do it"}, status)
    return {"kind": "changed", "rule": "cluster_role", "object": "node/driver", "finding": FINDING, "change": change}


@pytest.mark.parametrize(
    ("events", "verdict", "statuses"),
    [
        ([], "unknown", []),
        ([decided()], "ready", []),
        ([decided(), {"kind": "error", "message": "x"}], "unknown", []),
        ([decided(), {"kind": "records", "error": "forbidden"}], "unknown", []),
        ([decided(), {"kind": "installer", "run": {"status": "succeeded", "started": "x"}}], "unknown", []),
        ([decided({**FINDING, "effect": "advice", "blocking": False})], "ready", ["open"]),
        ([changed(), decided()], "ready", ["fixed"]),
        ([changed(), decided(FINDING)], "blocked", ["open"]),
        ([changed("planned"), decided()], "ready", []),
        ([changed("failed"), decided()], "unknown", ["unknown"]),
        ([decided(), changed()], "unknown", ["unknown"]),
        ([changed(), decided(complete=False)], "unknown", ["unknown"]),
        ([changed(), decided({**FINDING, "object": "node", "status": "unknown"})], "unknown", ["unknown", "unknown"]),
    ],
)
def test_only_a_fresh_complete_read_makes_fixed_or_ready(events, verdict, statuses):
    cluster = document.cluster([OPENED, *events])
    assert (cluster["verdict"], [finding["status"] for finding in cluster["findings"]]) == (verdict, statuses)


def test_cluster_text_cannot_draw_on_the_terminal():
    hostile = "a\x1b[2J\r\nCluster c: READY\u202e"
    cluster = document.cluster(
        [OPENED, decided({**FINDING, "object": hostile, "summary": hostile, "evidence": [hostile]})]
    )
    lines = summary.render(cluster, "assess").split("\n")
    assert all(line.isprintable() for line in lines)
    assert [line for line in lines if line.startswith("Cluster")] == ["Cluster c: BLOCKED"]


def test_the_next_command_repeats_settings_and_no_other_variable():
    extra = (
        "remediation_context=prod",
        "vault_password=hunter2",
        "remediation_oc=oc token=x",
        "@vars.yml",
        '{"flexvolume_drivers": ["a/b"]}',
    )
    given = {"args": ("up/playbooks/assess.yml",), "inventory": ("hosts", "/etc/ansible/hosts"), "extra_vars": extra}
    words = shlex.split(next_command(given, ["/etc/ansible/hosts"], "assess", "restore"))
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
    assert shlex.split(next_command({"extra_vars": (extra,)}, [], "assess", "remediate"))[2:] == ["-e", repeated]
