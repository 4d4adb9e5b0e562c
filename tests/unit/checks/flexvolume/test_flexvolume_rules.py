from dataclasses import replace

import pytest

from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.flexvolume import relabel_evidence
from plugins.plugin_utils.model.inspected_node import Driver, InspectedNode

PLUGINS = "/usr/libexec/kubernetes/kubelet-plugins/volume/exec"
VOLUME = "/var/lib/kubelet/pods/uid/volumes/v~nfs/data"
RELABELS = '{"status":"Success"}\nexit status 0'


def node(*mounted, declared=(), entries=("v~nfs",), **driver):
    table = "".join(f"source {VOLUME} {mount} 0 0\n" for mount in mounted)
    drivers = [Driver(f"{PLUGINS}/{entry}", **{"init": RELABELS, **driver}) for entry in entries]
    fixed = {"directories": [PLUGINS], "init_timeout": 30}
    return InspectedNode(**fixed, drivers=drivers, mounts=relabel_evidence.parse_mounts(table), declared=list(declared))


def pod(**source):
    return {"metadata": {"namespace": "shop", "name": "app"}, "spec": {"nodeName": "a", "volumes": [source]}}


@pytest.fixture
def decide(ask):
    def run(*nodes, versions=("3.6.1", "3.7"), **more):
        answer = ask("flexvolume_relabel", list(versions), nodes=dict(zip("ab", nodes, strict=False)), **more)
        return " ".join([answer["state"], *(change["step"] for f in answer["findings"] for change in f["changes"])])

    return run


@pytest.mark.parametrize(
    ("mount", "undeclared", "declared"),
    [
        ("nfs4 rw", "found wrap", "found wrap"),
        ("fuse.s3fs rw", "found wrap", "found wrap"),
        ('xfs rw,context="system_u:object_r:container_file_t:s0:c1,c2"', "found wrap", "found wrap"),
        ("nfs4 ro", "clear", "found wrap"),
        ("nfs4 rw,seclabel", "clear", "found wrap"),
        ("lustre rw", "clear", "found wrap"),
        ("ext4 rw", "clear", "found"),
        ("zfs rw,seclabel", "clear", "found"),
    ],
)
def test_what_each_mount_shows(decide, mount, undeclared, declared):
    assert (decide(node(mount)), decide(node(mount, declared=["v/nfs"]))) == (undeclared, declared)


@pytest.mark.parametrize("declared", [[], ["v/nfs"]])
def test_a_reply_that_was_not_asked_for_is_no_blocker(decide, declared):
    unasked = node("nfs4 rw", declared=declared, init=None)
    assert (decide(unasked), decide(replace(unasked, is_preview=False))) == ("unknown wrap", "unknown")


def test_evidence_from_one_node_counts_for_all(decide):
    assert decide(node("nfs4 rw"), node()) == "found wrap wrap"
    assert decide(node("nfs4 rw"), node("ext4 rw,seclabel")) == "found"


def test_a_volume_that_is_declared_read_only_is_never_relabelled(decide):
    assert decide(node("nfs4 rw"), pods=[pod(flexVolume={"driver": "v/nfs", "readOnly": True})]) == "clear"
    assert decide(node("nfs4 ro"), pods=[pod(flexVolume={"driver": "v/nfs"})]) == "found wrap"


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (("3.4.1", "3.5"), "not_applicable"),
        (("3.5.5", "3.6"), "found"),
        (("3.7.2", "3.9"), "found wrap restart"),
        (("3.9.1", "3.10"), "found wrap"),
    ],
)
def test_versions(decide, versions, expected):
    assert decide(node("nfs4 rw"), versions=versions) == expected


@pytest.mark.parametrize(
    ("message", "mounted", "expected"),
    [
        (f'SELinux relabeling of {VOLUME} is not allowed: \\"operation not supported\\"', [], "found wrap"),
        (f"error setting label on mount source '{VOLUME}': operation not supported", [], "found wrap"),
        (f"relabel failed {VOLUME}: operation not supported", [], "found wrap"),
        (f"SELinux relabeling of {VOLUME} is not allowed", [], "clear"),
        (f"relabel failed {VOLUME}: operation not supported", ["ext4 rw,seclabel"], "found"),
    ],
)
def test_events_about_a_claimed_volume(decide, message, mounted, expected):
    event = {"metadata": {"namespace": "shop", "name": "e"}, "involvedObject": {"name": "app"}, "message": message}
    spec = {"flexVolume": {"driver": "v/nfs"}, "claimRef": {"namespace": "shop", "name": "claim"}}
    objects = {
        "pods": [pod(persistentVolumeClaim={"claimName": "claim"})],
        "persistentvolumes": [{"metadata": {"name": "pv"}, "spec": spec}],
    }
    assert decide(node(*mounted), events=[event], **objects) == expected


@pytest.mark.parametrize(
    ("path", "container", "approve", "expected"),
    [
        (PLUGINS, {}, [], "found"),
        (PLUGINS, {}, ["flexvolume_relabel:*/v/nfs"], "found wrap"),
        (PLUGINS, {"args": ["cp x /host/v~nfs/nfs"]}, ["*"], "found"),
        (PLUGINS, {"args": ["cp x /host/v~other/other"]}, [], "found wrap"),
        (PLUGINS, {"volumeMounts": [{"name": "h", "readOnly": True}]}, [], "found wrap"),
        ("/", {}, [], "found wrap"),
    ],
)
def test_daemon_sets_that_own_or_may_own_the_driver(decide, path, container, approve, expected):
    spec = {
        "containers": [{"volumeMounts": [{"name": "h"}], **container}],
        "volumes": [{"name": "h", "hostPath": {"path": path}}],
    }
    daemon_set = {"metadata": {"namespace": "n", "name": "d"}, "spec": {"template": {"spec": spec}}}
    assert decide(node("nfs4 rw"), options={"remediation_approve": approve}, daemonsets=[daemon_set]) == expected


def test_nothing_is_wrapped_or_clear_on_partial_knowledge(decide):
    assert decide(node("nfs4 rw"), daemonsets=ApiError(403, "no")) == "unknown"
    assert decide(node(declared=["v/nsf"])) == "unknown"
    assert decide(node(entries=()), pods=[pod(flexVolume={"driver": "v/nfs"})]) == "unknown"


@pytest.mark.parametrize(("target", "state"), [("3.7", "found"), ("3.9", "clear")])
def test_a_dot_directory_is_a_driver_up_to_3_7(ask, target, state):
    nodes = {"a": node(entries=[".backup"], problem="it holds no executable", init=None)}
    assert ask("flexvolume_broken", ["3.6.1", target], nodes=nodes)["state"] == state


def test_the_placeholder_that_every_node_has_is_no_driver(ask, decide):
    files = [{"path": "/etc/kubernetes/kubelet-plugins/volume/exec/.dummy"}]
    stock = [{"metadata": {"name": "00-worker"}, "spec": {"config": {"storage": {"files": files}}}}]
    versions = ["4.18.9", "4.19"]
    for rule in ("flexvolume_relabel", "flexvolume_broken"):
        assert ask(rule, versions, machineconfigs=stock)["state"] == "clear"
    assert decide(node("nfs4 rw"), versions=versions, machineconfigs=stock) == decide(
        node("nfs4 rw"), versions=versions
    )
