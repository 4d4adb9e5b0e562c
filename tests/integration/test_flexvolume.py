import json

import pytest

from lab import faults, volume_controller
from lab.node import Node
from lab.standins import crds, legacy_paths

RELEASE = "3.6"
NFS = "lab.invalid/nfs"


def flex_pod(api, driver=NFS, node_name="node1"):
    return faults.pod(api, "app-1", nodeName=node_name, volumes=[{"name": "data", "flexVolume": {"driver": driver}}])


def restarts(tmp_path):
    return (tmp_path / "bin" / "restarts.log").read_text().splitlines()


# The molecule scenario default has this for 3.6.
@pytest.mark.parametrize(
    "plane",
    ["4.21", "4.2", "4.9"],
    indirect=True,
)
def test_the_real_parser_accepts_patched_drivers_with_attach_unchanged(plane, play_on_node, node):
    faults.drivers(node)
    expected = {"lab.invalid/s3", "lab.invalid/cifs"}
    assert volume_controller.attached_drivers(plane, node.plugins, faults.NETWORK_DRIVERS, expected) == (
        expected,
        set(),
    )
    run = play_on_node("remediate")
    assert (run.code, list(run.statuses("flexvolume_relabel").values())) == (0, ["fixed"] * 4)
    assert volume_controller.attached_drivers(plane, node.plugins, faults.NETWORK_DRIVERS, expected) == (
        expected,
        set(),
    )


@pytest.mark.parametrize(
    ("plane", "survivors", "effect"),
    [("3.6", set(), "stalls_update"), ("4.9", set(), "stalls_update"), ("4.21", {"lab.invalid/s3"}, "advice")],
    indirect=["plane"],
)
def test_what_is_called_broken_is_what_the_real_parser_rejects(plane, play_on_node, node, survivors, effect):
    node.install("lab.invalid/s3", "python.py")
    (node.plugins / "lab.invalid~s3.bak").mkdir()
    replies = {
        "noisy": """echo starting >&2; echo '{"status":"Success"}'""",
        "exits": """echo '{"status":"Success"}'; exit 1""",
        "lower": """echo '{"status":"success"}'""",
        "quoted": """echo '{"status":"Success","capabilities":{"selinuxRelabel":"false"}}'""",
        "twice": """echo '{"status":"Success"}{"status":"Success"}'""",
        "cased": """echo '{"STATUS":"Success","Capabilities":{"ATTACH":false},"capabilities":{"new":1}}'""",
    }
    for name, script in replies.items():
        node.write(f"t/{name}", f"#!/bin/sh\n{script}\n")
    node.write("t/bare", """echo '{"status":"Success"}'\n""")
    attached, rejected = volume_controller.attached_drivers(plane, node.plugins, ["lab.invalid/s3"], survivors)
    assert (attached, len(rejected)) == (survivors, 7)

    found = play_on_node("assess", flexvolume_run_init="yes").findings("flexvolume_broken")
    assert {key: f["effect"] for key, f in found.items()} == {
        f"node1/{name.replace('~', '/')}": effect for name in rejected
    }


def test_init_runs_in_an_assessment_only_where_it_is_allowed(play_on_node, node):
    node.install(NFS, "shell.sh")
    node.mount(NFS, "nfs4")
    for playbook, options in (("assess", ()), ("remediate", ("--check",))):
        run = play_on_node(playbook, *options)
        assert (run.cluster["verdict"], (node.directory / "calls.log").exists()) == ("unknown", False)
        assert "flexvolume_run_init" in run.output
    run = play_on_node("assess", flexvolume_run_init=NFS)
    assert f"node1: Ran the init of {NFS}" in run.output
    assert (run.statuses("flexvolume_relabel"), run.cluster["rules"]["flexvolume_broken"]) == (
        {f"node1/{NFS}": "open"},
        "clear",
    )


def test_restore_has_nothing_to_do_for_a_driver_that_already_replies_rightly(play_on_node, node):
    reply = """echo '{"status":"Success","capabilities":{"selinuxRelabel":false}}'"""
    node.write(NFS, f"#!/bin/sh\necho >>{node.directory}/calls.log\n{reply}\n")
    node.mount(NFS, "nfs4")
    (unasked,) = play_on_node("restore", remediation_only=None).findings("flexvolume_relabel").values()
    assert (unasked["status"], unasked["changes"], (node.directory / "calls.log").exists()) == ("unknown", [], False)
    run = play_on_node("restore", flexvolume_drivers=NFS)
    assert (run.cluster["verdict"], run.cluster["findings"], run.cluster["restored"]) == ("ready", [], [])


@pytest.fixture
def three_nodes(plane, tmp_path, temporary):
    legacy_paths.set_release(plane, "v3.7.23")
    nodes = [Node(tmp_path / f"node{number}") for number in (1, 2, 3)]
    for node, kubelet in zip(nodes, ("v1.7.6+a08f5eeb62", "v1.7.6+a08f5eeb62", "v1.6.1+5115d708d7"), strict=True):
        temporary(
            "/api/v1/nodes", {"metadata": {"name": node.name}, "status": {"nodeInfo": {"kubeletVersion": kubelet}}}
        )
        node.install(NFS, "shell.sh")
        node.install("lab.invalid/s3", "python.py")
    nodes[2].mount(NFS, "nfs4")
    nodes[2].mount("lab.invalid/s3", "fuse.s3fs")
    return {"nodes": {node.name: node.variables for node in nodes}}


def test_3_7_nodes_are_restarted_once_and_one_at_a_time(play_on_node, three_nodes, tmp_path):
    run = play_on_node("remediate", hosts=three_nodes)
    assert (run.code, list(run.statuses("flexvolume_relabel").values())) == (0, ["fixed"] * 6)
    assert restarts(tmp_path) == ["stop origin-node", "start origin-node"] * 2
    assert (play_on_node("remediate", hosts=three_nodes).code, len(restarts(tmp_path))) == (0, 4)
    assert (play_on_node("restore", hosts=three_nodes).code, len(restarts(tmp_path))) == (0, 8)


def test_a_failed_restart_stops_the_others_and_is_remembered(play_on_node, three_nodes, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "fail").touch()
    run = play_on_node("remediate", hosts=three_nodes)
    assert (run.code, restarts(tmp_path)) == (2, ["stop origin-node"])
    assert [run.statuses("flexvolume_relabel")[f"node{n}/{NFS}"] for n in (1, 2, 3)] == ["open", "open", "fixed"]

    (tmp_path / "bin" / "fail").unlink()
    assert play_on_node("remediate", hosts=three_nodes).code == 0
    assert restarts(tmp_path)[1:] == ["stop origin-node", "start origin-node"] * 2


def test_an_event_counts_only_with_a_pod_that_uses_the_driver(api, play_on_node, node, temporary):
    node.install(NFS, "shell.sh")
    path = "/var/lib/origin/openshift.local.volumes/pods/e40ab00d/volumes/lab.invalid~nfs/data"
    message = json.dumps({"message": f'SELinux relabeling of {path} is not allowed: "operation not supported"'})
    api.namespace("shop")
    event = {
        "metadata": {"name": "app-1.1"},
        "involvedObject": {"namespace": "shop", "name": "app-1"},
        "message": message,
    }
    temporary("/api/v1/namespaces/shop/events", event)
    before = node.files()
    assert (play_on_node("remediate").statuses("flexvolume_relabel"), node.files()) == (
        {f"node1/{NFS}": "open"},
        before,
    )
    flex_pod(api)
    assert play_on_node("remediate").statuses("flexvolume_relabel") == {f"node1/{NFS}": "fixed"}


@pytest.mark.parametrize("plane", ["4.21"], indirect=True)
def test_drivers_that_something_else_installs_are_reported_and_not_touched(play_on_node, node, temporary):
    node.install(NFS, "shell.sh")
    s3 = node.install("lab.invalid/s3", "python.py")
    container = {"name": "c", "image": "x", "volumeMounts": [{"name": "host", "mountPath": "/host"}]}
    spec = {
        "containers": [container],
        "volumes": [{"name": "host", "hostPath": {"path": str(node.executable(NFS).parent)}}],
    }
    template = {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": spec}}
    temporary("/apis/apps/v1/namespaces/default/daemonsets", {"metadata": {"name": "installer"}, "spec": template})
    config = {
        "apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfig",
        "metadata": {"name": "99-s3"},
    }
    temporary(crds.MACHINE_CONFIGS, {**config, "spec": {"config": {"storage": {"files": [{"path": str(s3)}]}}}})
    before = node.files()
    found = play_on_node("remediate", flexvolume_drivers=f"{NFS},lab.invalid/s3").findings("flexvolume_relabel")
    assert found[f"node1/{NFS}"]["remedy"].startswith("DaemonSet default/installer installs this driver")
    assert found["node1/lab.invalid/s3"]["remedy"].startswith("MachineConfig 99-s3 installs this driver")
    assert node.files() == before


def test_restore_keeps_a_vendors_newer_driver_and_waits_to_be_asked(plane, play_on_node, node):
    node.install(NFS, "shell.sh")
    assert play_on_node("remediate", flexvolume_drivers=NFS).code == 0
    wrapped = node.files()
    assert (play_on_node("restore", remediation_only=None).code, node.files()) == (0, wrapped)

    newer = node.install(NFS, "block.sh").read_bytes()
    run = play_on_node("restore")
    assert (run.code, node.executable(NFS).read_bytes()) == (0, newer)
    assert "was replaced after it was wrapped" in run.cluster["restored"][0]["description"]


def test_a_rolled_back_driver_fails_the_run_and_the_others_are_still_fixed(play_on_node, node):
    node.install(NFS, "shell.sh")
    counting = node.write(
        "lab.invalid/odd", """#!/bin/sh\necho "{\\"status\\":\\"Success\\",\\"message\\":\\"$$\\"}"\n"""
    )
    text = counting.read_text()
    run = play_on_node("remediate", flexvolume_drivers=[NFS, "lab.invalid/odd"], remediation_fail_on_blockers="false")
    assert (run.code, run.statuses("flexvolume_relabel")) == (
        2,
        {f"node1/{NFS}": "fixed", "node1/lab.invalid/odd": "open"},
    )
    assert (counting.read_text(), len(run.cluster["errors"])) == (text, 1)


@pytest.mark.in_process
def test_without_node_hosts_the_api_decides(api, play, temporary):
    only = {"remediation_only": "flexvolume_relabel,flexvolume_broken"}
    assert play("assess", **only).cluster["verdict"] == "ready"
    spec = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteMany"], "flexVolume": {"driver": NFS}}
    temporary("/api/v1/persistentvolumes", {"metadata": {"name": "share"}, "spec": spec})
    run = play("assess", **only)
    assert (run.code, run.cluster["verdict"], run.cluster["rules"]["flexvolume_broken"]) == (2, "unknown", "unknown")


def test_a_node_that_was_not_looked_at_is_never_clear(api, play_on_node, node):
    assert play_on_node("assess").cluster["verdict"] == "ready"
    hosts = {"nodes": {"node1": node.variables}, "controller": {"localhost": {"ansible_connection": "local"}}}
    assert play_on_node("assess", "--limit", "localhost", hosts=hosts).statuses("flexvolume_relabel") == {
        "node1": "unknown"
    }
    run = play_on_node("assess", "--limit", "node1")
    assert (run.code, run.cluster["verdict"]) == (2, "unknown")
    flex_pod(api, node_name="elsewhere")
    assert play_on_node("assess").statuses("flexvolume_relabel") == {f"elsewhere/{NFS}": "unknown"}
