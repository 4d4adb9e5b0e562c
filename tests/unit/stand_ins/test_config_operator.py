"""The lab's machine config operator, against what the real controllers wrote."""

import re

import pytest
import yaml

from lab import upstream
from lab.rollout import layout
from lab.standins import crds
from lab.updating.config_operator import NODES, is_done, machine_config, noted
from lab.updating.controller import condition_of, name_of
from lab.updating.memory import InMemory

REAL = upstream.DIRECTORY.parent / "inputs" / "machine-config"
START, PATCH = "4.20.0", "4.20.1"
COUNTS = ("machineCount", "updatedMachineCount", "readyMachineCount", "unavailableMachineCount", "degradedMachineCount")


class Played(InMemory):
    def __init__(self, workers=5, max_unavailable=2, nodes=()):
        nodes = nodes or [layout.Node(f"worker-{number}", born=number) for number in range(1, workers + 1)]
        pools = [layout.Pool("master"), layout.Pool("worker", max_unavailable)]
        shape = layout.Layout([layout.Node("master-1", "master"), *nodes], [], pools)
        super().__init__(shape, [(START, PATCH)], START, "stable-4.20")
        self.seen = [self.pool, *self.workers]

    @property
    def pool(self):
        return self.api.get(f"{crds.POOLS}/worker")

    @property
    def workers(self):
        return self.api.items(NODES)[1:]

    @property
    def taken(self):
        return [name_of(node) for node in self.workers if not is_done(node)]

    def watch(self, seconds):
        self.seen += [self.pool, *self.workers]
        for _ in self.moments(seconds):
            self.seen += [self.pool, *self.workers]
        return self

    def configure(self, name="50-example"):
        self.api.create(crds.MACHINE_CONFIGS, machine_config(name, "worker", kernelArguments=[name]))
        return self

    def hold(self):
        """A budget holds the first worker's drain, and a finalizer the second's."""
        spec = {"selector": {"matchLabels": {"app": "cache"}}}
        budget = {"metadata": {"name": "cache"}, "spec": spec, "status": {"disruptionsAllowed": 0}}
        self.api.create("/apis/policy/v1/namespaces/late/poddisruptionbudgets", budget)
        for app, node, more in (("cache", "worker-1", {}), ("held", "worker-2", {"finalizers": ["example.com/held"]})):
            pod = {"metadata": {"name": app, "labels": {"app": app}, **more}, "spec": {"nodeName": node}}
            self.api.create("/api/v1/namespaces/late/pods", pod)
        return self

    def release(self):
        self.api.delete("/apis/policy/v1/namespaces/late/poddisruptionbudgets/cache")
        return self


def paused_and_resumed():
    played = Played()
    played.pause("worker")
    played.watch(60).configure().watch(60).pause("worker", False)
    return played.watch(10)


def cordoned(then_configure):
    played = Played()
    played.cordon("worker-3")
    return (played.configure() if then_configure else played).watch(3600)


SCENES = {
    "01-pool-rollout": lambda: Played(2, 1).configure().watch(3600),
    "02-pool-paused": paused_and_resumed,
    "03-node-turn": lambda: Played(1).hold().configure().watch(60).release().watch(3600),
    "04-cordoned-at-rest": lambda: cordoned(False),
    "05-cordoned-after-update": lambda: cordoned(True),
    "06-drain-failing": lambda: Played().hold().configure().watch(120),
    "07-drain-degraded": lambda: Played().hold().configure().watch(3700),
}
# The stand-ins make one write where these show two: a count between two turns, and three halves of a node's steps.
NOT_PLAYED = {"01-pool-rollout": {3}, "03-node-turn": {1, 6, 8}}


def unnamed(text):
    return re.sub(r"rendered-[\w-]+|worker-\d", "", text or "")


def gist(item):
    """All that a client goes by, with the names taken out."""
    spec, status = item["spec"], item["status"]
    if item["kind"] == "Node":
        request, applied = noted(item, "desiredDrain"), noted(item, "lastAppliedDrain")
        turn = noted(item, "currentConfig") == noted(item, "desiredConfig"), noted(item, "state")
        drain = unnamed(request), unnamed(applied), request == applied, unnamed(noted(item, "reason"))
        return turn, drain, bool(spec.get("unschedulable")), condition_of(status, "Ready")["status"]
    conditions = {
        c["type"]: (c["status"], c.get("reason", ""), unnamed(c.get("message"))) for c in status["conditions"]
    }
    is_current = status["observedGeneration"] == item["metadata"]["generation"]
    has_arrived = spec["configuration"]["name"] == status["configuration"]["name"]
    return [status[count] for count in COUNTS], conditions, is_current, has_arrived, spec["paused"]


@upstream.needed
@pytest.mark.parametrize("name", SCENES)
def test_the_stand_in_writes_what_the_real_controllers_wrote_and_in_that_order(name):
    real = [item for item in yaml.safe_load_all((REAL / f"{name}.yaml").read_text()) if item]
    real = [item for number, item in enumerate(real) if number not in NOT_PLAYED.get(name, ())]
    seen = SCENES[name]().seen
    for kind in ("MachineConfigPool", "Node"):
        played = (gist(item) for item in seen if item["kind"] == kind)
        assert [gist(item) for item in real if item["kind"] == kind and gist(item) not in played] == []


@upstream.needed
def test_each_line_of_the_drain_log_is_one_that_the_real_controller_wrote():
    def wording(line):
        return line[0], re.sub(r'"[^"]*"|node \w+-\d|pod \S+/\S+', "", line.partition(" drain_controller.go")[2])

    played = Played().hold().configure().wait(800).release()
    real = set(map(wording, (REAL / "08-controller-log.txt").read_text().splitlines()))
    unknown = set(map(wording, played.wait(10).machines.log)) - real
    assert ["more than 10 minutes" in text and "global timeout" in text for _, text in unknown] == [True]


def test_a_changed_machine_config_shows_first_in_the_spec_and_later_in_the_status():
    played = Played()
    before = played.pool
    assert played.configure().wait(4).pool == before
    assert [source["name"] for source in played.wait(1).pool["spec"]["configuration"]["source"]][-1] == "50-example"
    assert played.wait(4).pool["status"] == before["status"]
    assert condition_of(played.wait(1).pool["status"], "Updated")["status"] == "False"
    assert sorted(played.wait(3600).machines.reboots) == list(map(name_of, played.workers))


@pytest.mark.parametrize(("limit", "taken"), [(None, 1), (3, 3), ("50%", 2), ("10%", 1)])
def test_max_unavailable_nodes_are_taken_at_once(limit, taken):
    assert len(Played(max_unavailable=limit).configure().wait(30).taken) == taken


def test_nodes_go_by_zone_and_then_by_age():
    places = {"w-a": ("", 1), "w-b": ("east", 3), "w-c": ("west", 1), "w-d": ("east", 2)}
    nodes = [layout.Node(name, zone=zone, born=born) for name, (zone, born) in places.items()]
    assert Played(max_unavailable=1, nodes=nodes).configure().wait(3600).machines.reboots == [
        "w-d",
        "w-b",
        "w-c",
        "w-a",
    ]


@pytest.mark.parametrize(
    "make_available", [lambda it, yes: it.cordon("worker-1", not yes), lambda it, yes: it.set_ready("worker-1", yes)]
)
def test_an_unavailable_node_uses_a_slot_and_is_not_taken(make_available):
    played = Played()
    make_available(played, False)
    assert condition_of(played.wait(5).pool["status"], "Updated")["status"] == "False"
    assert played.configure().wait(30).taken == ["worker-2"]
    assert len(played.wait(3600).machines.reboots) == 4
    make_available(played, True)
    assert played.wait(5).taken == ["worker-1"]


def test_a_pause_does_not_stop_a_node_that_has_been_taken():
    played = Played().configure().wait(10)
    played.pause("worker")
    assert played.configure("60-later").wait(3600).machines.reboots == ["worker-1", "worker-2"]
    assert played.pool["status"]["updatedMachineCount"] == 0


def test_the_control_plane_does_not_wait_for_the_workers():
    played = Played().hold()
    played.request(PATCH)
    history = played.wait(1800).api.get(f"{crds.CLUSTER_VERSIONS}/version")["status"]["history"]
    assert (history[0]["version"], history[0]["state"], played.machines.reboots) == (PATCH, "Completed", ["master-1"])
