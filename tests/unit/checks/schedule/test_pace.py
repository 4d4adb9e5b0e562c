"""The status of a running update, on fixtures of our own and beside the output of `oc adm upgrade status`."""

import json
import os
import re
from pathlib import Path

import pytest
import yaml

from lab.cases.objects import item, version
from lab.cases.troubles import NEW, OLD, ago, node, rolling_pool, since, updating
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.schedule.pace import paced
from plugins.plugin_utils.cluster.rollout import standing
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.read.identity import identify
from plugins.plugin_utils.report import update_status

JUDGES = ["operator_degraded", "pool_degraded", "update_stuck", "node_not_ready", "alert_firing"]
ROUTE = item("openshift-monitoring/thanos-querier", status={"ingress": [{"host": "thanos.lab.invalid"}]})


@pytest.fixture
def status(canned):
    def of(time=None, rules=JUDGES, **objects):
        api = canned(routes=[ROUTE], **objects)
        options = {name: option.default for rule in rules for name, option in RULES[rule].options.items()}
        snapshot = reader.fill(Snapshot(identify(api, None, None)[1], rules, options, time=time or ago(0)), api)
        findings = [finding for rule in rules for finding in decision(RULES[rule], snapshot).findings]
        return paced(reader.fill(snapshot, api, standing.reads(snapshot)), findings)

    return of


def told(update):
    return " ".join(f"{label}: {text}" for label, text in update_status.lines(update))


def operator(name, release, minutes, *conditions):
    busy = since(minutes, "Progressing", release != NEW)
    versions = {"versions": [{"name": "operator", "version": release}]}
    return item(name, *conditions, busy, since(9000, "Available", True), status=versions)


def idle_pool(name, **spec):
    made = rolling_pool(name, minutes=9000)
    made["spec"] |= spec
    made["status"] |= {"machineCount": 3, "updatedMachineCount": 3}
    return made


FAILING = since(1, "Failing", True, "ClusterOperatorDegraded", "Cluster operator x is degraded")
CALLED_SLOW = since(1, "Failing", "Unknown", "Slow", "waiting on x over 30 minutes")


@pytest.mark.parametrize(
    ("quiet", "conditions", "rules", "pace"),
    [
        (5, [], JUDGES, "progressing"),
        (5, [FAILING], [], "progressing"),
        (5, [CALLED_SLOW], [], "slow"),
        (40, [], [], "slow"),
        (40, [FAILING], [], "stalled"),
        (40, [], JUDGES, "stalled"),
    ],
)
def test_the_pace_goes_by_the_last_move_and_by_what_is_failing(status, quiet, conditions, rules, pace):
    operators = [operator("etcd", NEW, 45), operator("dns", OLD, quiet)]
    versions = [updating("dns", *conditions, minutes=50)]
    update = status(rules=rules, clusterversions=versions, clusteroperators=operators)
    assert (update.pace, update.quiet_seconds, update.minutes_left is None) == (pace, 60 * quiet, pace == "stalled")
    assert told(update).startswith(f"Update: {pace.capitalize()}.")


@pytest.mark.parametrize(("cordoned", "pace"), [(5, "progressing"), (50, "slow")])
def test_once_nodes_reboot_only_they_show_progress(status, cordoned, pace):
    operators = [operator("dns", NEW, 1), operator("machine-config", OLD, 80)]
    nodes = [node(role="master", state="Working", desiredConfig="new", cordoned=cordoned)]
    objects = {"clusteroperators": operators, "machineconfigpools": [rolling_pool("master", minutes=80)]}
    assert status(clusterversions=[updating("machine-config")], nodes=nodes, **objects).pace == pace


def test_an_overdue_update_that_moves_still_has_time_left(status):
    operators = [operator("etcd", NEW, 9), operator("dns", OLD, 5), operator("add-on", "v2", 900)]
    update = status(clusterversions=[updating()], clusteroperators=operators, machineconfigpools=[idle_pool("master")])
    assert "About 30 minutes left." in told(update)


def test_each_busy_node_is_named_with_what_it_does(status):
    turn = {"state": "Working", "desiredConfig": "new", "desiredDrain": "drain-new", "lastAppliedDrain": "drain-new"}
    nodes = [
        node("idle"),
        node("a", **turn | {"lastAppliedDrain": "uncordon-old"}),
        node("b", **turn),
        node("c", since(3, "Ready", "Unknown"), **turn),
        node("d", **turn | {"state": "Degraded"}),
        node("e", cordoned=9),
        node("f", since(90, "Ready", "Unknown"), **turn),
    ]
    update = status(rules=[], clusterversions=[updating()], nodes=nodes, machineconfigpools=[rolling_pool()])
    assert [text for label, text in update_status.lines(update) if label == "Nodes"] == [
        "Draining: a.",
        "Taking the update: b.",
        "Rebooting: c.",
        "Degraded: d.",
        "Not ready or cordoned: e, f.",
    ]
    assert update.pace == "stalled"


def test_a_paused_pool_is_named_before_its_turn(status):
    update = status(
        clusterversions=[updating()], machineconfigpools=[idle_pool("gpu", paused=True), idle_pool("worker")]
    )
    assert re.findall(r"The pool (\w+) is paused", told(update)) == ["gpu"]


def history(*entries):
    listed = [{"version": name, "state": state, "startedTime": ago(9)} for name, state in entries]
    return version(history=listed)


MULTI = history((NEW, "Partial"), (NEW, "Completed"))
MULTI["clusterversions"][0]["status"]["desired"] = {"version": NEW, "architecture": "Multi"}


@pytest.mark.parametrize(
    ("objects", "words", "headline"),
    [
        (history((NEW, "Partial"), (OLD, "Completed")), f"The update to {NEW} is", ""),
        (
            history((NEW, "Partial"), ("4.18.20", "Partial"), (OLD, "Completed")),
            f"The update to 4.18.20 never completed. The last release that did was {OLD}.",
            "",
        ),
        (history((NEW, "Partial")), f"The installation of {NEW} is", f"OpenShift {NEW}, still being installed"),
        (MULTI, "to its multi-architecture image", f"OpenShift {NEW}, moving to the multi-architecture image"),
        (
            history((OLD, "Partial"), (NEW, "Completed")),
            f"The rollback to {OLD} is",
            f"OpenShift {NEW}, being rolled back to {OLD}",
        ),
    ],
)
def test_each_kind_of_update_is_called_what_it_is(status, objects, words, headline):
    update = status(**objects)
    assert (words in told(update), "never completed" in told(update)) == (True, "never" in words)
    assert update_status.in_place_of_a_target(update, update.version) == headline


def test_a_failure_of_several_lines_is_told_whole(status):
    said = "Multiple errors are preventing progress:\n* Cluster operator dns is degraded\n* Could not update role a"
    update = status(clusterversions=[updating("", since(9, "Failing", True, "MultipleErrors", said))])
    assert (update.failure, update.waiting_for) == (said.replace("\n", " "), ["dns"])


def alert(name, minutes, severity="warning", namespace="openshift-dns", state="firing"):
    labels = {"alertname": name, "severity": severity, "namespace": namespace}
    return {"labels": labels, "state": state, "activeAt": ago(minutes).replace("Z", ".123Z")}


def test_alerts_that_began_meanwhile_are_listed_with_the_platforms_first(status):
    alerts = [alert("Old", 300), alert("Soon", 5, state="pending"), alert("Chat", 5, "info")]
    alerts += [alert("Theirs", 9, "critical", "shop"), alert("New", 5), alert("New", 6), alert("Bad", 1, "critical")]
    assert [found.name for found in status(clusterversions=[updating()], alerts=alerts).alerts] == [
        "Bad",
        "New",
        "Theirs",
    ]
    assert status(rules=[], clusterversions=[updating()], alerts=AssertionError("It was asked.")).alerts == []


EXAMPLES = os.environ.get("LAB_OC_EXAMPLES")
OUTPUTS = sorted(Path(EXAMPLES).glob("*.detailed-output")) if EXAMPLES else [None]
PACES = {"Progressing": "progressing", "Progressing - Slow": "slow", "Stalled": "stalled", "Degraded": "stalled"}
KINDS = {"cv": "clusterversions", "co": "clusteroperators", "mcp": "machineconfigpools", "node": "nodes"}


@pytest.mark.skipif(not EXAMPLES, reason="LAB_OC_EXAMPLES names no copy of oc's examples")
@pytest.mark.parametrize("path", OUTPUTS, ids=lambda path: path and path.stem)
def test_the_status_agrees_with_ocs(status, path):
    theirs, objects = path.read_text(), {}
    for suffix, plural in KINDS.items():
        loaded = yaml.load(path.with_name(f"{path.stem}-{suffix}.yaml").read_text(), yaml.CSafeLoader)
        objects[plural] = loaded.get("items", [loaded])
    if (saved := path.with_name(f"{path.stem}-alerts.json")).exists():
        objects["monitoring"] = json.loads(saved.read_text())
    # oc's tests take the last change of a condition for the present.
    changing = (*objects["clusterversions"], *objects["clusteroperators"])
    update = status(max(c["lastTransitionTime"] for o in changing for c in o["status"]["conditions"]), **objects)
    if "The cluster is not updating" in theirs:
        assert not (update and update.is_update)
        return

    def field(pattern):
        return "".join(re.findall(pattern, theirs, re.M)[:1])

    # For a degraded node oc has the error "Update Stalled", whatever its assessment says.
    has_degraded_node = bool(field(r"Node \S+ is degraded"))
    assert update.pace == ("stalled" if has_degraded_node else PACES[field(r"^Assessment: +(.*)")])
    assert (update.minutes_left is None) == (update.pace == "stalled")
    assert (update.last_completed or "") == field(r"last complete update was (\S+)")
    assert re.findall(r"The pool (\S+) is paused", told(update)) == re.findall(r"a paused pool '(\S+)'", theirs)
    assert len(update.alerts) == theirs.count("started firing during the update")
    # oc counts only the operators that have an annotation, which most operators of an old cluster lack.
    counts_all = all(operator["metadata"].get("annotations") for operator in objects["clusteroperators"])
    if counts_all and update.kind == "update" and update.phase == "control_plane":
        assert ", ".join(update.operators_updating) == field(r"^Updating: +(.*)")
        assert update.operators_updated == int(field(r"(\d+) operators updated"))
        assert len(update.operators_unavailable) == int(field(r"^Operator Health:.* (\d+) Unavailable") or 0)
        assert len(update.operators_degraded) == int(field(r"(\d+) Available but degraded") or 0)
    ours = {busy.name: busy.state.replace("rebooting", "updating") for busy in update.nodes}
    rows = re.findall(
        r"^(\S+) +(Progressing|Degraded|Unavailable) +(Draining|Updating|Updated|Pending) +(\S+)", theirs, re.M
    )
    assert ours.keys() == {name for name, *_ in rows}
    # Where oc cannot tell a node's version, it cannot tell its phase either.
    for name, assessment, phase, _ in (row for row in rows if row[3] != "?"):
        assert ours[name] == (phase if assessment == "Progressing" else assessment).lower()
