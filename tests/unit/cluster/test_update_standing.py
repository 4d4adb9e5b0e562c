"""Where a running update stands, and how each format says it."""

from dataclasses import replace

import pytest

from lab.cases.objects import item, version
from lab.playbooks import VALIDATOR
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.versions import Upgrade, Version
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.rollout import standing
from plugins.plugin_utils.journal.events import Decided, Failed, Opened, UpdateRun, UpdateSeen
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import Decision, WeighedFinding
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.model.snapshot import EVERYWHERE, Entry, Snapshot
from plugins.plugin_utils.read.identity import identify
from plugins.plugin_utils.report import fleet, full_summary, markdown, page, short_summary
from plugins.plugin_utils.verdict import assessment

OLD, NEW = "4.19.3", "4.20.1"
UPDATING, AT_REST = [OLD, NEW, NEW], [NEW, "4.21"]
WORKING = f"Working towards {NEW}: 8 of 11 done (72% complete)"


def at(clock):
    return f"2026-01-15T{clock}:00Z"


def said(kind, status, message="", since="10:00"):
    return {"type": kind, "status": str(status), "message": message, "lastTransitionTime": at(since)}


def cluster_version(*conditions, state="Partial"):
    history = [{"version": NEW, "state": state, "startedTime": at("10:00")}, {"version": OLD, "state": "Completed"}]
    return version(*conditions, history=history)


def operator(name, release, *conditions):
    return item(name, *conditions, status={"versions": [{"name": "operator", "version": release}]})


def pool(name, updated, since="10:50", paused=False, degraded=0):
    counts = {"machineCount": 4, "updatedMachineCount": updated, "degradedMachineCount": degraded}
    return item(name, said("Updating", updated < 4 and not paused, since=since), spec={"paused": paused}, status=counts)


def node(name, kubelet):
    return item(name, status={"nodeInfo": {"osImage": "Red Hat Enterprise Linux CoreOS", "kubeletVersion": kubelet}})


DONE = cluster_version(said("Progressing", False, since="11:00"), state="Completed")


def seen(versions, already=(), **objects):
    """`already` is what the selected rules have read. Gives the standing, and what was read for it."""
    snapshot = Snapshot(Upgrade.from_json(versions), [], time=at("12:05"))
    for reads in (lambda _: already, standing.reads):
        wanted = reads(snapshot)
        for read in wanted:
            listed = objects.get(read.collections[0].rpartition("/")[2], [])
            is_refused = listed == "forbidden"
            items = {} if is_refused else {"": [read.keep(each) for each in listed]}
            snapshot.resources[read.key] = Entry({EVERYWHERE: ""}, items, error=listed if is_refused else "")
    return standing.standing(Snapshot.loads(snapshot.dumps())), set(wanted)


@pytest.mark.parametrize(
    ("progressing", "failing", "percent", "awaited"),
    [
        (f"{WORKING}, waiting on etcd, kube-apiserver", "", 72, ["etcd", "kube-apiserver"]),
        (f"{WORKING}, waiting up to 40 minutes on cluster-api", "", 72, ["cluster-api"]),
        (f"{WORKING}, waiting on dns over 30 minutes which is longer than expected", "", 72, ["dns"]),
        (f"{WORKING}, waiting on a, b over 30 minutes and c over 90 minutes which is longer", "", 72, ["a", "b", "c"]),
        (f"Working towards {NEW}: 9% complete", "", 9, []),
        (f"Working towards {NEW}", "", None, []),
        (f"Unable to apply {NEW}: wait has exceeded 40 minutes for these operators: a, b", "", None, ["a", "b"]),
        (f"Unable to apply {NEW}: the cluster operator ingress is not available", "", None, ["ingress"]),
        (f"Unable to apply {NEW}: some cluster operators have not yet rolled out", "", None, []),
        ("some cluster operators are not available", "Cluster operators a, b are not available", None, ["a", "b"]),
    ],
)
def test_each_wording_of_the_cluster_version_operator(progressing, failing, percent, awaited):
    conditions = said("Progressing", True, progressing), said("Failing", bool(failing), failing)
    update, _ = seen(UPDATING, **cluster_version(*conditions))
    assert (update.percent, update.waiting_for, update.failure) == (percent, awaited, failing or None)
    assert (update.phase, update.version, update.seconds) == ("control_plane", NEW, 7500)


@pytest.mark.parametrize(("since", "waited"), [("11:50", 900), ("09:00", None), ("13:00", None)])
def test_the_operators_say_what_the_message_leaves_out(since, waited):
    operators = [
        operator("etcd", NEW),
        operator("dns", OLD),
        operator("net", OLD, said("Progressing", True, "", since)),
    ]
    update, _ = seen(UPDATING, clusteroperators=operators, **cluster_version(said("Progressing", True)))
    assert (update.percent, update.waiting_for, update.waiting_seconds) == (33, ["net"], waited)


def test_workers_that_outlast_the_control_plane():
    pools = [pool("master", 4), pool("infra", 4), pool("worker", 1), pool("gpu", 0, paused=True)]
    update, _ = seen(AT_REST, [standing.POOLS], machineconfigpools=pools, **DONE)
    assert (update.phase, update.percent, update.waiting_for) == ("workers", 62, ["worker"])
    assert (update.seconds, update.waiting_seconds) == (7500, 4500)


@pytest.mark.parametrize(
    ("kubelet", "phase", "seconds"), [("v1.32", "workers", 7500), ("v1.33", "configuration", None)]
)
def test_a_later_rollout_is_the_updates_only_if_nodes_run_an_older_release(kubelet, phase, seconds):
    objects = {"machineconfigpools": [pool("worker", 1, "11:30")], "nodes": [node("m", "v1.33"), node("w", kubelet)]}
    update, _ = seen(AT_REST, [standing.POOLS, standing.NODES], **objects, **DONE)
    assert (update.phase, update.seconds, update.percent) == (phase, seconds, 25)


@pytest.mark.parametrize(
    ("workers", "kubelet", "target"),
    [
        (pool("worker", 1), "v1.33", NEW),
        (pool("worker", 1, "11:30"), "v1.32", NEW),
        (pool("worker", 1, "11:30"), "v1.33", ""),
        (pool("worker", 0, paused=True), "v1.32", ""),
        (pool("worker", 4), "v1.33", ""),
    ],
)
def test_an_update_is_the_default_target_until_its_workers_are_done(canned, workers, kubelet, target):
    api = canned(machineconfigpools=[workers], nodes=[node("m", "v1.33"), node("w", kubelet)], **DONE)
    assert identify(api, None, None)[1].to_json() == [NEW, target]
    assert identify(api, None, Version.parse("4.21"))[1].to_json() == AT_REST


@pytest.mark.parametrize("already", [[], [standing.POOLS], [standing.POOLS, standing.VERSION]])
def test_an_idle_cluster_is_asked_nothing(already):
    pools = [pool("worker", 4), pool("gpu", 0, paused=True)]
    assert seen(AT_REST, already, machineconfigpools=pools, **DONE) == (None, set())


def test_a_user_who_may_read_none_of_it_still_learns_of_the_update():
    refused = dict.fromkeys(("clusterversions", "clusteroperators", "machineconfigpools"), "forbidden")
    assert seen(UPDATING, **refused)[0] == standing.Standing(NEW)


HEALTHY = standing.Standing(NEW, percent=72, seconds=3900, waiting_for=["network"], waiting_seconds=720)
STALL = WeighedFinding(
    object="x", summary="text", rule="node_not_ready", impact="", source="", effect="stalls_update", blocking=True
)


def history(name, update, *findings):
    access = Access("oc", "", "", named=True, timeout=1)
    session = Session(name, access, "https://lab.invalid", name, Upgrade.from_json(UPDATING), [], [], [], {})
    decided = Decided([Decision(STALL.rule, "found" if findings else "clear", True, list(findings), [])])
    return [Opened(name, "", session, dict.fromkeys(RULES, "not_applicable")), decided, UpdateSeen(update)]


@pytest.mark.parametrize(
    ("events", "verdict", "headline"),
    [
        (history("c", HEALTHY), "ready", "UPDATING"),
        (history("c", replace(HEALTHY, failure="<b>dns</b> is slow")), "ready", "UPDATING WITH TROUBLE"),
        (history("c", HEALTHY, STALL), "blocked", "BLOCKED WHILE UPDATING"),
        ([*history("c", HEALTHY), Failed("x")], "unknown", "UNKNOWN WHILE UPDATING"),
        (history("c", replace(HEALTHY, phase="configuration")), "ready", "READY"),
    ],
)
def test_each_format_leads_with_the_standing_and_the_verdict_stays_one_of_three(events, verdict, headline):
    report = assessment.report([events], ASSESS, check_mode=False)
    VALIDATOR.validate(encode(report))
    terminal, html, text = full_summary.render(report.clusters[0], ASSESS), page.render(report), markdown.render(report)
    assert (report.clusters[0].verdict, terminal.split("\n")[0].rpartition(": ")[2]) == (verdict, headline)
    assert (f"<h1>c: {headline}</h1>" in html, text.split("\n")[0]) == (True, f"# c: {headline}")
    assert "<b>" not in html + text
    for shown in (" ".join(terminal.split("\n\n")[0].split()), html, text):
        assert all(part in shown for part in ("72% done", "1 hour 5 minutes ago", "network", "12 minutes ago"))


@pytest.mark.parametrize(
    ("status", "later", "expected"),
    [("updated", [], None), ("stopped", [], HEALTHY), ("updated", [UpdateSeen(HEALTHY)], HEALTHY)],
)
def test_what_was_seen_before_a_driven_update_finished_is_not_reported_as_going_on(status, later, expected):
    events = [*history("c", HEALTHY), UpdateRun(OLD, [NEW], status), *later]
    assert assessment.cluster(events).update == expected


def test_a_fleet_has_one_line_for_each_update():
    report = assessment.report([history("east", HEALTHY), history("west", None)], ASSESS, check_mode=False)
    assert short_summary.of_fleet(report, fleet.rows(report, (), lambda _: None), []).split("\n") == [
        "Fleet: 1 updating, 1 can go now",
        f"  east  {OLD} to {NEW}  updating    The control plane is 72% updated to {NEW} after 1 hour 5 minutes, "
        "waiting for the operator network.",
        f"  west  {OLD} to {NEW}  can go now",
    ]
