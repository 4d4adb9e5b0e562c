"""Reading little: each kind once, and SSH trips that do not grow with the cluster."""

import math
from contextlib import closing

import pytest

from lab import binaries, drains, faults, gates, operators
from lab.fake_ssh import FakeSsh
from lab.standins import crds, kubelet_logs
from plugins.plugin_utils.access import api as requests
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.commands import CommandApi
from plugins.plugin_utils.access.live.host_proxy import HostProxyApi
from plugins.plugin_utils.access.live.proxy import ProxyApi
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.kinds.pods import PODS
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

RELEASE = "4.21"
pytestmark = pytest.mark.in_process


class CountingShell(LocalShell):
    trips = 0

    def run(self, script):
        self.trips += 1
        return super().run(script)


@pytest.fixture
def client(plane, tmp_path, monkeypatch):
    monkeypatch.setattr(requests, "PAGE_SIZE", 2)
    return Client.locate(CountingShell({"HOME": str(tmp_path)}), str(binaries.oc()), str(plane.kubeconfig), "lab", 30)


@pytest.fixture
def proxy(client):
    way = ProxyApi(client, client.shell.environment)
    yield way
    way.close()


def filled(way, rules):
    options = {name: option.default for rule in rules for name, option in RULES[rule].options.items()}
    return reader.fill(Snapshot(Upgrade.from_json(["4.21.3", "4.22"]), list(rules), options), way)


@pytest.mark.parametrize("plane", ["3.6", "4.21"], indirect=True)
def test_the_view_of_a_pod_shows_crashes_and_flex_volumes_and_no_environment(api, proxy):
    ended = {"restartCount": 300, "lastState": {"terminated": {"exitCode": 1, "message": "hunter2"}}}
    waiting = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    first = {"name": "first", "image": "i", "env": [{"name": "PASSWORD", "value": "hunter2"}]}
    volumes = [{"name": "scratch", "emptyDir": {}}, {"name": "data", "flexVolume": {"driver": "a/b"}}]
    faults.pod(api, "a", "viewed", volumes=volumes, initContainers=[first])
    status = {"initContainerStatuses": [{"name": "first", **waiting}], "containerStatuses": [{"name": "app", **ended}]}
    api.patch("/api/v1/namespaces/viewed/pods/a/status", {"status": status})
    text = reader.fill(filled(proxy, []), proxy, [PODS]).dumps()
    api.request("DELETE", "/api/v1/namespaces/viewed/pods/a?gracePeriodSeconds=0")
    (pod,) = Snapshot.loads(text).items(PODS.only_in(["viewed"]))
    init, app = pod.containers
    assert (init.is_init, init.state.reason, app.restarts, app.last_state.exit_code) == (
        True,
        "CrashLoopBackOff",
        300,
        1,
    )
    assert ([volume.flex_driver for volume in pod.volumes], "hunter2" in text) == (["a/b"], False)


def test_each_shared_kind_is_listed_once_and_every_pod_is_seen(plane, api, proxy, request):
    kubelet_logs.start(plane)
    request.addfinalizer(lambda: gates.clear(api))
    operators.denied_agent(plane)
    faults.pod(api, "inline", volumes=[{"name": "data", "flexVolume": {"driver": "a/b"}}])
    plane.mark()
    snapshot = filled(proxy, [rule for rule in RULES if rule != "scc_priority"])
    states = [decision(RULES[rule], snapshot).state for rule in ("cluster_role", "flexvolume_relabel")]
    assert states == ["found", "unknown"]
    listed = [path.partition("?")[0] for _, path in plane.requests() if "limit=2" in path and "continue" not in path]
    for collection in ("/api/v1/pods", "/api/v1/nodes", "/api/v1/namespaces", crds.POOLS):
        assert [path for path in listed if path.endswith(collection[collection.rindex("/") :])] == [collection]


@pytest.mark.parametrize("collection", ["/api/v1/namespaces", crds.POOLS])
def test_every_page_of_a_listing_comes_in_one_trip(api, client, collection):
    for number in range(5):
        gates.pool(api, f"pool-{number}")
    api.patch(f"{crds.POOLS}/pool-1", {"metadata": {"labels": {"continue": "decoy"}}})
    way, before = CommandApi(client), client.shell.trips
    with way.prefetch([requests.page_path(collection)]):
        names = [item["metadata"]["name"] for item in way.items(collection)]
    assert (names, client.shell.trips - before) == ([item["metadata"]["name"] for item in api.items(collection)], 1)
    gates.clear(api)


@pytest.mark.parametrize("collection", ["/api/v1/namespaces", crds.POOLS])
def test_through_a_proxy_on_the_host_further_pages_come_four_to_a_trip(api, client, collection):
    for number in range(13):
        gates.pool(api, f"pool-{number}")
        api.namespace(f"paged-{number}")
    with closing(HostProxyApi(client, lambda: client.shell)) as way:
        before = client.shell.trips
        names = [item["metadata"]["name"] for item in way.items(collection)]
        assert names == [item["metadata"]["name"] for item in api.items(collection)]
        assert client.shell.trips - before == 1 + math.ceil((len(names) - 2) / 8)
    gates.clear(api)


@pytest.mark.parametrize("is_far", [False, True])
def test_pages_that_the_server_compresses_arrive_whole(api, client, proxy, is_far):
    """It compresses a reply of more than 128 kB."""
    namespace, data = f"bulky-{int(is_far)}", {"text": "word " * 20_000}
    collection = f"/api/v1/namespaces/{namespace}/configmaps"
    api.namespace(namespace)
    for number in range(7):
        api.create(collection, {"metadata": {"name": f"map-{number}"}, "data": data})
    with closing(HostProxyApi(client, lambda: client.shell) if is_far else proxy) as way:
        before = client.shell.trips
        assert [item["data"] for item in way.items(collection) if "text" in item["data"]] == [data] * 7
        assert client.shell.trips - before == 2 * is_far


def test_trips_over_ssh_do_not_grow_with_the_suspects(plane, api, play, tmp_path):
    kubelet_logs.start(plane)
    ssh = FakeSsh(tmp_path)

    def trips(number):
        hooks = [drains.hook(f"h{n}", f"gone-{n}", ["widgets"], "lab.invalid") for n in range(number)]
        gates.afresh(api, drains.POLICY, webhooks=hooks)
        for n in range(number):
            denied = operators.refusal(plane, f"system:serviceaccount:team-{n}:agent", "/api/v1/nodes")
            operators.crash_looping(plane, faults.account(api, f"team-{n}", "agent"), "agent-1", [denied])
        run = play(
            "assess", hosts={"clusters": {"far": ssh.variables}}, remediation_only="cluster_role,webhook_unreachable"
        )
        assert (
            len(run.findings("cluster_role"))
            == len(run.findings("webhook_unreachable")["policy"]["evidence"])
            == number
        )
        return len(ssh.calls())

    assert trips(1) == trips(4)
    drains.clear(api)
    gates.clear(api)


def test_an_updates_standing_is_read_whichever_rule_runs_and_only_during_an_update(plane, api, play, request):
    def pools_were_read():
        return any(crds.POOLS in path for _, path in plane.requests())

    request.addfinalizer(lambda: gates.clear(api))
    gates.pool(api, updated=1)
    idle = play("assess", remediation_only="namespace_terminating")
    assert (idle.cluster["update"], pools_were_read()) == (None, False)
    crds.set_cluster_version(api, "4.21.3", updating_to="4.21.9")
    run = play("assess", remediation_only="namespace_terminating")
    assert (run.code, run.cluster["verdict"], pools_were_read()) == (0, "ready", True)
    assert "to 4.21.9: UPDATING" in run.output
    assert "worker: 1 of 3 nodes updated" in run.output
