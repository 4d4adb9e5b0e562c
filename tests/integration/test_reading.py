"""Reading little: pods only where there is a suspect, and SSH trips that do not grow with the cluster."""

import pytest

from lab import binaries, drains, faults, gates, operators
from lab.fake_ssh import FakeSsh
from lab.standins import crds, kubelet_logs
from plugins.plugin_utils.access import api as requests
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.commands import CommandApi
from plugins.plugin_utils.access.live.proxy import ProxyApi
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.text import now
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import CRASHED, FLEX_VOLUME, Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.rules import RULES

RELEASE = "4.21"


class CountingShell(LocalShell):
    trips = 0

    def run(self, script):
        self.trips += 1
        return super().run(script)


@pytest.fixture
def client(plane, tmp_path, monkeypatch):
    monkeypatch.setattr(requests, "PAGE_SIZE", 2)
    return Client.locate(CountingShell({"HOME": str(tmp_path)}), str(binaries.oc()), str(plane.kubeconfig), "lab", 30)


@pytest.mark.parametrize("plane", ["3.6", "4.21"], indirect=True)
def test_the_survey_finds_the_namespaces_of_the_suspects(api, client):
    def ended(at):
        return {"restartCount": 300, "lastState": {"terminated": {"exitCode": 1, "finishedAt": at}}}

    statuses = {
        "well": ("containerStatuses", {"ready": True}),
        "starting": ("containerStatuses", {"ready": False}),
        "long-ago": ("containerStatuses", {"ready": True, **ended(gates.LONG_AGO)}),
        "just-now": ("containerStatuses", {"ready": True, **ended(now())}),
        "down": ("containerStatuses", {"ready": False, **ended(gates.LONG_AGO)}),
        "in-init": ("initContainerStatuses", {"state": {"waiting": {"reason": "CrashLoopBackOff"}}}),
    }
    scratch = {"name": "scratch", "emptyDir": {}}
    for namespace, (field, status) in statuses.items():
        faults.pod(api, "a", namespace, volumes=[scratch], initContainers=[{"name": "first", "image": "i"}])
        name = "app" if field == "containerStatuses" else "first"
        api.patch(f"/api/v1/namespaces/{namespace}/pods/a/status", {"status": {field: [{"name": name, **status}]}})
    faults.pod(api, "a", "flex", volumes=[scratch, {"name": "data", "flexVolume": {"driver": "a/b"}}])
    way = ProxyApi(client, client.shell.environment)
    found = [way.namespaces_with([sign]) for sign in (FLEX_VOLUME, CRASHED)]
    way.close()
    assert found == [{"flex"}, {"just-now", "down", "in-init"}]


def test_in_a_large_cluster_pods_are_read_only_where_there_is_a_suspect(
    plane, api, client, temporary, monkeypatch, request
):
    monkeypatch.setattr(requests, "MANY_PODS", 1)
    way = ProxyApi(client, client.shell.environment)
    request.addfinalizer(way.close)
    api.request("DELETE", "/api/v1/nodes")
    kubelet_logs.start(plane)
    request.addfinalizer(lambda: gates.clear(api))
    operators.denied_agent(plane)
    faults.pod(api, "inline", volumes=[{"name": "data", "flexVolume": {"driver": "a/b"}}])

    def run_on(image):
        api.patch(f"/api/v1/nodes/{kubelet_logs.NODE}/status", {"status": {"nodeInfo": {"osImage": image}}})

    def look():
        plane.mark()
        rules = ["cluster_role", "flexvolume_relabel"]
        options = {name: option.default for rule in rules for name, option in RULES[rule].options.items()}
        snapshot = reader.fill(Snapshot(Upgrade.from_json(["4.21.3", "4.22"]), rules, options), way)
        listed = {path.partition("?")[0] for _, path in plane.requests() if "/pods?limit=2" in path}
        return [decision(RULES[rule], snapshot)["state"] for rule in rules], listed

    run_on("Red Hat Enterprise Linux CoreOS 9.6")
    assert look() == (["clear", "clear"], set())
    event = {
        "metadata": {"name": "e"},
        "involvedObject": {"namespace": "backup"},
        "type": "Warning",
        "reason": "BackOff",
    }
    temporary("/api/v1/namespaces/backup/events", event)
    assert look() == (["found", "clear"], {"/api/v1/namespaces/backup/pods"})
    run_on("Red Hat Enterprise Linux 8.10")
    assert look()[0] == ["found", "unknown"]
    run_on("Red Hat Enterprise Linux CoreOS 9.6")
    files = [{"path": "/etc/kubernetes/kubelet-plugins/volume/exec/a~b/b"}]
    crds.replace(api, crds.MACHINE_CONFIGS, "driver", spec={"config": {"storage": {"files": files}}})
    assert look()[0] == ["found", "unknown"]
    api.delete(f"{crds.MACHINE_CONFIGS}/driver")


@pytest.mark.parametrize("collection", ["/api/v1/namespaces", crds.POOLS])
def test_every_page_of_a_listing_comes_in_one_trip(api, client, collection):
    for number in range(5):
        gates.pool(api, f"pool-{number}")
    api.patch(f"{crds.POOLS}/pool-1", {"metadata": {"labels": {"continue": "decoy"}}})
    way, before = CommandApi(client), client.shell.trips
    with way.ahead([requests.page_path(collection)]):
        names = [item["metadata"]["name"] for item in way.items(collection)]
    assert (names, client.shell.trips - before) == ([item["metadata"]["name"] for item in api.items(collection)], 1)
    gates.clear(api)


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
