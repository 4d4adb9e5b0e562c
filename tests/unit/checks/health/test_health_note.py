"""The health note, the rule that compares with it, and what `remediate` and `restore` do with both."""

import copy
import json
import random
from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest

from lab.cases import troubles
from lab.cases.monitoring import ROUTE
from lab.cases.objects import item
from lab.cases.regressions import BEGAN, NOTED, alert, history, machine, updated, workload
from lab.cases.troubles import NEW, NOW, OLD, ago, crashing, node, pod, since
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.codec import decode, encode
from plugins.plugin_utils.base.errors import ApiError, RemediationError, UnreadError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.journal.events import Noted, Observed
from plugins.plugin_utils.model import health_note as stored
from plugins.plugin_utils.model.details import AccessReview, Delete
from plugins.plugin_utils.model.findings import Change
from plugins.plugin_utils.model.playbooks import REMEDIATE, RESTORE, USERS_OWN
from plugins.plugin_utils.model.records import LABEL as UNDO_LABEL
from plugins.plugin_utils.run import health
from plugins.plugin_utils.write.writer import Writer

RULE, AFTER, DAY = "workload_regressed", [NEW, NEW], 24 * 60
CRASHING = pod("shop/web-5d8f-a", crashing(), minutes=30)
STARTING = pod("shop/web-5d8f-a", troubles.waiting("ContainerCreating"), minutes=1)
FIX = Change("fix", "Delete it", Delete(["/api/v1/pods"], "a", "uid"))
FORBIDDEN = ApiError(403, "no")


class Killed(BaseException):
    pass


class Cluster:
    """A task on canned objects, which keeps the ConfigMaps that it writes."""

    def __init__(self, canned, **objects):
        self.api = canned(**{"clusterversions": history(), "configmaps": [], **objects})
        self.objects, self.writes, self.killed_at, self.minutes = self.api._objects, [], None, NOTED
        self.api.create, self.api.delete = self._create, self._delete
        self.api.now = lambda: NOW - timedelta(minutes=self.minutes)
        options = {name: option.default for name, option in RULES[RULE].options.items()}
        self.session = SimpleNamespace(
            upgrade=Upgrade.from_json([OLD, NEW]), options=options, selected=[RULE], skip=[], rules=RULES
        )
        self.session.access = SimpleNamespace(timeout=30)
        self.check_mode, self.playbook, self.result, self.events, self.said = False, REMEDIATE, {}, [], []
        self.warn = self.progress = self.said.append
        self.journal, self.host = SimpleNamespace(add=self.events.append, current=lambda _: []), "localhost"
        done = {}
        self.workspace = SimpleNamespace(once=lambda key, make: done.get(key) or done.setdefault(key, make()))

    @property
    def maps(self):
        return self.objects["configmaps"]

    def _write(self, verb):
        if len(self.writes) == self.killed_at:
            raise Killed
        self.writes.append(verb)

    def _create(self, _, body):
        self._write("create")
        self.maps.append(body | {"metadata": body["metadata"] | {"creationTimestamp": ago(self.minutes)}})

    def _delete(self, _, name, __):
        self._write("delete")
        self.maps[:] = [found for found in self.maps if found["metadata"]["name"] != name]

    @contextmanager
    def writing(self):
        yield Writer(self, Access("oc", "lab", "", True, 1), self.check_mode, SimpleNamespace(hold=lambda: False))

    def later(self, minutes=0, **objects):
        self.minutes, self.writes = minutes, []
        self.objects.update(objects)
        return self

    def stored(self):
        return stored.newest(list(filter(None, map(stored.PARTS.keep, self.maps))))


@pytest.fixture
def noted(canned):
    def take(minutes=NOTED, **objects):
        cluster = Cluster(canned, **copy.deepcopy(objects)).later(minutes)
        health.note(cluster)
        return cluster

    return take


@pytest.fixture
def compared(noted, ask):
    def findings(before, after, options=None, minutes=NOTED):
        objects = before | {"clusterversions": updated(), "configmaps": noted(minutes, **before).maps} | after
        objects["api_nodes"] = objects.pop("nodes", [])
        return ask(RULE, AFTER, options, **objects)["findings"]

    return findings


def outcome(findings):
    return ["advice" if not f["blocking"] else "blocks" if f["status"] == "open" else f["status"] for f in findings]


def pool(left, paused=False):
    status = {"machineCount": 3, "updatedMachineCount": 3 - left}
    return [item("worker", spec={"paused": paused}, status=status)]


def waiver(rule, subject):
    fields = {"reason": "Known.", "expiry": "2099-01-01", "owner": None, "expired": False}
    return {"remediation_waivers": [{"rule": rule, "object": subject, **fields}]}


def test_a_dead_application_is_named_with_its_numbers_and_its_cause(compared):
    bystander = pod("shop/other-5d8f-a", troubles.waiting("ImagePullBackOff"), minutes=900)
    (found,) = compared({"deployments": [workload()]}, {"deployments": [workload(0)], "pods": [bystander, CRASHING]})
    assert (found["object"], found["effect"], found["blocking"]) == ("shop/web", "stalls_update", True)
    assert found["summary"] == (
        "The Deployment shop/web had 2 of 2 pods ready before the update, and has 0 of 2 now. "
        "The pod shop/web-5d8f-a keeps crashing in its container main."
    )
    assert ("oc logs" in found["remedy"], "other" in str(found["evidence"])) == (True, False)


def test_pods_that_are_refused_are_the_cause_where_there_is_no_pod(compared):
    refused = workload(0)
    refused["status"]["conditions"] = [since(9, "ReplicaFailure", True, "FailedCreate", "violates PodSecurity")]
    (found,) = compared({"deployments": [workload()]}, {"deployments": [refused]})
    assert ("cannot create its pods" in found["summary"], "PodSecurity" in str(found["evidence"])) == (True, True)


HPA, DNS = "kube-controller-manager", "openshift-dns/dns"
OF_AN_OPERATOR = {"ownerReferences": [{"kind": "ClusterServiceVersion"}]}
WORKLOADS = {
    "as before": ("deployments", workload(), workload(), []),
    "one pod fewer": ("deployments", workload(), workload(1), ["blocks"]),
    "a StatefulSet": ("statefulsets", workload(), workload(1), ["blocks"]),
    "a DeploymentConfig": ("deploymentconfigs", workload(), workload(0), ["blocks"]),
    "down before": ("deployments", workload(0), workload(0), []),
    "short before": ("deployments", workload(1), workload(1), []),
    "short before, and worse": ("deployments", workload(1), workload(0), ["advice"]),
    "off before": ("deployments", workload(0, 0), workload(0, 2, generation=2), []),
    "new, and down": ("deployments", workload(key="shop/a"), [workload(key="shop/a"), workload(0)], []),
    "changed": ("deployments", workload(), workload(0, revision=2, generation=2), ["advice"]),
    "changed, and well": ("deployments", workload(), workload(revision=2, generation=2), []),
    "only annotated": ("deployments", workload(), workload(0, generation=2), ["blocks"]),
    "revised by a new controller": ("statefulsets", workload(), workload(0, revision=2), ["blocks"]),
    "created again": ("deployments", workload(), workload(0, uid="another"), ["advice"]),
    "deleted": ("deployments", workload(), [], ["advice"]),
    "being deleted": ("deployments", workload(), workload(0, deletionTimestamp=ago(1)), ["advice"]),
    "scaled down": ("deployments", workload(), workload(1, 1, generation=2), []),
    "scaled to zero": ("deployments", workload(), workload(0, 0, generation=2), ["advice"]),
    "scaled, and down": ("deployments", workload(), workload(0, 3, generation=2), ["advice"]),
    "autoscaled up": ("deployments", workload(), workload(3, 5, generation=2, scaler=HPA), []),
    "autoscaled to zero": ("deployments", workload(), workload(0, 0, generation=2, scaler="keda"), []),
    "autoscaled, and down": ("deployments", workload(), workload(0, 5, generation=2, scaler=HPA), ["blocks"]),
    "fewer nodes": ("daemonsets", workload(6, 6), workload(5, 5), []),
    "a node that joins": ("daemonsets", workload(6, 6), workload(6, 7), []),
    "fewer nodes, and down": ("daemonsets", workload(6, 6), workload(2, 5), ["blocks"]),
    "the platform's": ("deployments", workload(key=DNS), workload(0, 3, DNS, revision=2, generation=2), ["blocks"]),
    "the platform's, retired": ("deployments", workload(key=DNS), [], []),
    "the platform's, idle": ("deployments", workload(key=DNS), workload(0, 0, DNS), []),
    "an operator's": ("deployments", workload(), workload(0, revision=2, generation=2, **OF_AN_OPERATOR), ["blocks"]),
    "down before it began": ("deployments", workload(), workload(0, down=BEGAN + 5), ["advice"]),
    "down since it began": ("deployments", workload(), workload(0, down=BEGAN - 5), ["blocks"]),
    "a job": ("jobs", workload(), workload(0), []),
    "a machine": ("virtualmachines", machine(), machine("ErrorUnschedulable"), ["blocks"]),
    "a machine that migrates": ("virtualmachines", machine(), machine(), []),
    "a halted machine": ("virtualmachines", machine(), machine("Stopped", strategy="Halted"), ["advice"]),
    "a manual machine": (
        "virtualmachines",
        machine(strategy="Manual"),
        machine("Stopped", strategy="Manual"),
        ["advice"],
    ),
    "a paused machine": (
        "virtualmachines",
        machine(),
        machine("Paused", since(1, "Paused", True, "PausedByUser")),
        ["advice"],
    ),
    "a machine that its disk has paused": (
        "virtualmachines",
        machine(),
        machine("Paused", since(1, "Paused", True, "PausedIOError")),
        ["blocks"],
    ),
    "a machine with our fix": (
        "virtualmachines",
        machine(),
        machine("Starting", generation=2, evictionStrategy="None"),
        ["blocks"],
    ),
    "a resized machine": (
        "virtualmachines",
        machine(),
        machine("Starting", generation=2, domain={"cpu": {"cores": 99}}),
        ["advice"],
    ),
}


@pytest.mark.parametrize(("plural", "before", "after", "expected"), WORKLOADS.values(), ids=WORKLOADS)
def test_only_what_the_update_has_broken_blocks(compared, plural, before, after, expected):
    assert outcome(compared({plural: [before]}, {plural: after if isinstance(after, list) else [after]})) == expected


WELL, DEAD = {"deployments": [workload()]}, {"deployments": [workload(0)], "pods": [CRASHING]}
DRAINING = {"machineconfigpools": pool(2)}
NO_ROOM = troubles.unschedulable("0/3 nodes are available: 2 Insufficient cpu.", "shop/web-5d8f-a")
TIMES = {
    "not yet updated": (NOTED, {"clusterversions": history()}, []),
    "only a MachineConfig rolls out": (NOTED, {"clusterversions": history(), **DRAINING}, []),
    "a pod is starting": (NOTED, {"pods": [STARTING]}, ["unknown"]),
    "a pod is moving": (NOTED, {"pods": [STARTING], **DRAINING}, []),
    "a pod is between nodes": (NOTED, {"pods": [], **DRAINING}, []),
    "a pod waits for room": (NOTED, {"pods": [NO_ROOM], **DRAINING}, []),
    "a pod has no room in the end": (NOTED, {"pods": [NO_ROOM]}, ["blocks"]),
    "it crashes while nodes drain": (NOTED, DRAINING, ["advice"]),
    "it crashes during the hop": (NOTED, {"clusterversions": updated(ended=None)}, ["advice"]),
    "the workers are still paused": (NOTED, {"machineconfigpools": pool(3, paused=True)}, ["blocks"]),
    "it crashed a day after": (2 * DAY, {"clusterversions": updated(2 * DAY - 10, DAY)}, ["advice"]),
    "the note was weeks old": (30 * DAY, {}, ["advice"]),
    "the update was weeks ago": (30 * DAY, {"clusterversions": updated(30 * DAY - 10, 29 * DAY)}, []),
    "the note is of the update before": (
        30 * DAY,
        {"clusterversions": history(("4.18.20", 30 * DAY - 10, 29 * DAY), (NEW, BEGAN, 5))},
        [],
    ),
    "two hops": (NOTED, {"clusterversions": history(("4.18.20", BEGAN, 60), (NEW, 50, 5))}, ["blocks"]),
}


@pytest.mark.parametrize(("minutes", "after", "expected"), TIMES.values(), ids=TIMES)
def test_it_goes_by_where_the_update_stands(compared, minutes, after, expected):
    assert outcome(compared(WELL, DEAD | after, minutes=minutes)) == expected


@pytest.mark.parametrize(("pools", "expected"), [(pool(3, paused=True), []), (pool(0), ["blocks"])])
def test_a_note_taken_before_the_pools_counts_once_one_has_moved(compared, pools, expected):
    before = WELL | {"clusterversions": history(), "machineconfigpools": pool(3, paused=True)}
    assert outcome(compared(before, DEAD | {"clusterversions": history(), "machineconfigpools": pools})) == expected


@pytest.mark.parametrize("has_note", [False, True])
def test_until_the_cluster_has_moved_it_reads_two_things(noted, canned, filled, monkeypatch, has_note):
    api, paths = canned(), []
    answer = type(api).get_once
    maps = noted(**WELL).maps if has_note else []
    monkeypatch.setattr(type(api), "get_once", lambda self, path: paths.append(path) or answer(self, path))
    filled(RULE, [OLD, NEW], configmaps=maps, clusterversions=history(), **DEAD)
    assert sorted(path.partition("?")[0].rpartition("/")[2] for path in paths) == ["configmaps", "version"]


PLATFORM = {"clusteroperators": [troubles.operator()], "nodes": [node()], "routes": [ROUTE]}
LOST_NODE = node("n1", since(30, "Ready", "Unknown"))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"clusteroperators": [troubles.degraded(minutes=30)]}, ["blocks"]),
        ({"clusteroperators": [troubles.degraded()]}, {}, []),
        ({}, {"nodes": [LOST_NODE]}, ["blocks"]),
        ({}, {"nodes": []}, []),
        ({}, {"nodes": [LOST_NODE], **DRAINING}, []),
        ({}, {"alerts": [alert("etcdNoLeader")]}, ["blocks"]),
        ({}, {"alerts": [alert("Slow", "warning"), alert("Ours", namespace="shop")]}, ["advice", "advice"]),
        ({}, {"alerts": [alert("Theirs", "warning", "shop"), alert("News", "info")]}, []),
        ({"alerts": [alert("Old", pod="a")]}, {"alerts": [alert("Old", pod="b")]}, []),
        ({"alerts": [alert("Full", "warning")]}, {"alerts": [alert("Full")]}, ["blocks"]),
    ],
)
def test_operators_nodes_and_alerts_count_too(compared, before, after, expected):
    assert outcome(compared(PLATFORM | before, after)) == expected


def test_a_fault_that_has_a_rule_of_its_own_is_told_once_and_waived_once(noted, diagnose, compared):
    before = {"nodes": [node()], "daemonsets": [workload(key="shop/agent")]}
    after = {"daemonsets": [workload(1, key="shop/agent")], "clusterversions": updated()}
    after["pods"] = [pod("shop/agent-a", troubles.waiting(""), kind="DaemonSet", minutes=30)]
    found = diagnose(AFTER, configmaps=noted(**before).maps, api_nodes=[LOST_NODE], **after)
    (lost,) = (finding for finding in found if finding.rule in (RULE, "node_not_ready"))
    assert (lost.rule, "had 2 of 2 pods ready before the update" in str(lost.evidence)) == ("node_not_ready", True)
    assert compared(PLATFORM, {"nodes": [LOST_NODE]}, waiver("node_not_ready", "n1")) == []


def test_it_can_be_waived_also_while_a_pod_is_starting(compared):
    for pods in ([CRASHING], [STARTING]):
        (found,) = compared(WELL, DEAD | {"pods": pods}, waiver(RULE, "shop/*"))
        assert (found["status"], found["blocking"]) == ("waived", False)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [(FORBIDDEN, [workload()], []), (FORBIDDEN, [workload(0)], ["unknown"]), ([workload()], FORBIDDEN, ["unknown"])],
)
def test_what_could_not_be_read_never_passes_for_healthy(canned, ask, before, after, expected):
    health.note(cluster := Cluster(canned, statefulsets=before, **WELL))
    found = ask(RULE, AFTER, clusterversions=updated(), configmaps=cluster.maps, statefulsets=after, **DEAD)
    assert outcome(found["findings"]) == [*expected, "blocks"]


def test_a_note_is_not_taken_during_an_outage(canned, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(UnreadError):
        health.note(cluster := Cluster(canned, deployments=ApiError(503, "away")))
    assert cluster.writes == []


def _edit_head(maps, old, new):
    maps[-1]["data"][stored.HEAD] = maps[-1]["data"][stored.HEAD].replace(old, new)


DAMAGE = {
    "has lost its part": lambda maps: maps.pop(0),
    "is damaged": lambda maps: maps[0]["binaryData"].update({stored.BODY: "AAAA"}),
    "is damaged,": lambda maps: maps[-1].pop("binaryData"),
    "is damaged, so": lambda maps: maps[-1].pop("data"),
    "is damaged, so nothing": lambda maps: _edit_head(maps, OLD, NEW),
    "has format 2": lambda maps: _edit_head(maps, '"format": 1', '"format": 2'),
}


@pytest.mark.parametrize("said", DAMAGE)
def test_a_damaged_note_is_unknown_after_the_update_and_replaced_before_it(noted, ask, monkeypatch, said):
    monkeypatch.setattr(stored, "PART_BYTES", 60)
    DAMAGE[said]((cluster := noted(**WELL)).maps)
    (found,) = ask(RULE, AFTER, clusterversions=updated(), configmaps=cluster.maps, **WELL)["findings"]
    assert (found["status"], said in found["summary"]) == ("unknown", True)
    assert ask(RULE, [OLD, NEW], clusterversions=history(), configmaps=cluster.maps)["state"] == "clear"
    health.note(cluster.later(NOTED - 1))
    assert (cluster.stored().problem, len(cluster.maps)) == ("", cluster.stored().note.parts)


def test_a_kill_at_any_write_leaves_a_whole_note_or_none(noted, monkeypatch):
    monkeypatch.setattr(stored, "PART_BYTES", 60)
    parts = len(noted(**WELL).maps)
    assert parts > 1
    for act, writes in ((health.note, 2 * parts), (health.forget, parts)):
        for number in range(writes):
            cluster = noted(**WELL).later(0)
            cluster.killed_at = number
            with pytest.raises(Killed):
                act(cluster)
            left = cluster.stored()
            assert left.health()["Deployment"] if left else act is health.forget
            cluster.killed_at = None
            health.forget(cluster)
            assert cluster.maps == []


def test_ten_thousand_workloads_with_the_longest_names_fit(noted, ask):
    chance = random.Random(1)
    keys = [f"{chance.randbytes(31).hex()}/{chance.randbytes(126).hex()}" for _ in range(10_000)]
    cluster = noted(deployments=[workload(key=key, uid=chance.randbytes(16).hex()) for key in keys])
    assert all(len(json.dumps(part)) < 2**20 and UNDO_LABEL not in part["metadata"]["labels"] for part in cluster.maps)
    for index in range(0, 10_000, 100):
        cluster.objects["deployments"][index]["status"]["readyReplicas"] = 0
    found = ask(RULE, AFTER, **cluster.objects | {"clusterversions": updated()})["findings"]
    assert (len(cluster.maps) > 1, {finding["object"] for finding in found}) == (True, set(keys[::100]))


PAUSED = {"machineconfigpools": pool(3, paused=True)}
RETAKING = {
    "a minute later": (NOTED - 1, NEW, {}, False),
    "hours later": (0, NEW, {}, True),
    "during the hop": (0, NEW, {"clusterversions": updated(ended=None)}, False),
    "between hops": (0, NEW, {"clusterversions": updated()}, False),
    "before the workers": (0, "4.20.1", {"clusterversions": updated(), **PAUSED}, False),
    "before the workers, days later": (-4 * DAY, NEW, {"clusterversions": updated(), **PAUSED}, True),
    "for the next update": (0, "4.20.1", {"clusterversions": updated()}, True),
    "for the next update, with something worse": (0, "4.20.1", {"clusterversions": updated(), **DEAD}, False),
}


@pytest.mark.parametrize(("minutes", "target", "objects", "is_retaken"), RETAKING.values(), ids=RETAKING)
def test_only_a_stale_note_is_replaced(noted, minutes, target, objects, is_retaken):
    cluster = noted(**WELL).later(minutes, **objects)
    cluster.session.upgrade = Upgrade.from_json([OLD, target])
    health.note(cluster)
    assert (cluster.writes, len(cluster.maps)) == (["create", "delete"] * is_retaken, 1)


@pytest.mark.parametrize(
    ("settings", "objects", "change", "writes"),
    [
        ({}, {}, FIX, ["create"]),
        ({"check_mode": True}, {}, FIX, []),
        ({"playbook": RESTORE}, {}, FIX, []),
        ({"playbook": USERS_OWN}, {}, FIX, []),
        ({}, DRAINING, FIX, []),
        ({}, {"clusterversions": updated(ended=None)}, FIX, []),
        ({}, {}, Change("review", "Ask", AccessReview(False, "jo", [], [])), []),
    ],
)
def test_remediate_takes_the_note_once_and_only_on_an_idle_cluster(canned, settings, objects, change, writes):
    vars(cluster := Cluster(canned, **objects)).update(settings)
    with cluster.writing() as writer:
        health.note_before(cluster, writer, change)
        cluster.minutes = 0
        health.note_before(cluster, writer, change)
    assert cluster.writes == writes


def test_remediate_goes_on_without_a_note_and_says_so(canned):
    with (cluster := Cluster(canned, configmaps=FORBIDDEN)).writing() as writer:
        health.note_before(cluster, writer, FIX)
    assert "could not be noted" in cluster.said[0]


@pytest.fixture
def restoring(noted, monkeypatch):
    def after(timeout=0, **objects):
        settings = SimpleNamespace(restore_now=False, restore_timeout=timeout)
        monkeypatch.setattr(health, "read_settings", lambda _: settings)
        return noted(**WELL).later(**{"clusterversions": updated(), **objects})

    return after


@pytest.mark.parametrize(
    ("objects", "is_dropped"),
    [
        ({}, True),
        ({"deployments": []}, True),
        (PAUSED, False),
        (DRAINING, False),
        ({"clusterversions": history()}, False),
    ],
)
def test_restore_drops_the_note_once_the_whole_update_is_over(restoring, objects, is_dropped):
    health.compare(cluster := restoring(**objects))
    assert (cluster.writes, cluster.result) == ((["delete"], {"changed": True}) if is_dropped else ([], {}))


def test_restore_fails_and_keeps_the_note_until_the_regression_is_waived(restoring, ask):
    with pytest.raises(RemediationError, match="shop/web had 2 of 2 pods"):
        health.compare(cluster := restoring(**DEAD))
    assert cluster.writes == []
    cluster.session.options |= waiver(RULE, "shop/web")
    health.compare(cluster)
    notes = [event.text for event in cluster.events if isinstance(event, Noted)]
    assert (cluster.maps, "1 of 1 before the update, and 0 of 1 now" in notes[0]) == ([], True)
    seen = {event.key: event.value for event in cluster.events if isinstance(event, Observed)}
    (found,) = ask(RULE, AFTER, cluster.session.options, observations=seen, **cluster.objects)["findings"]
    assert (found["object"], found["status"]) == ("shop/web", "waived")


def test_restore_gives_a_workload_time_to_settle(restoring, monkeypatch):
    cluster = restoring(60, **DEAD)
    monkeypatch.setattr("time.sleep", lambda _: cluster.objects.update(WELL))
    health.compare(cluster)
    assert cluster.writes == ["delete"]


def test_restore_waits_for_a_server_that_is_briefly_away(restoring, monkeypatch):
    cluster, pauses = restoring(machineconfigpools=ApiError(503, "away")), []

    def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) > 5:
            cluster.objects["machineconfigpools"] = []

    monkeypatch.setattr("time.sleep", sleep)
    health.compare(cluster)
    assert cluster.writes == ["delete"]


def test_the_summary_counts_by_kind_and_never_counts_what_is_unread(noted):
    cluster = noted(virtualmachines=[machine()], **WELL, **PLATFORM)
    summary = health.before_and_after(cluster.later(alerts=[alert("New")], virtualmachines=FORBIDDEN, **DEAD))
    assert decode(stored.BeforeAndAfter, encode(summary)) == summary
    assert list(map(str, summary.tallies)) == [
        "Healthy workloads: 1 of 1 before the update, and 0 of 1 now.",
        "Healthy virtual machines: 1 of 1 before the update, and an unknown number now.",
        "Healthy operators: 1 of 1 before the update, and 1 of 1 now.",
        "Healthy nodes: 1 of 1 before the update, and 1 of 1 now.",
        "Firing alerts: 0 before the update, and 1 now.",
    ]
