"""What nodes tell with no new privilege."""

import io
import json
import tarfile

import pytest

from lab import coreos
from lab.cases.nodes import OFF_FEDORA, ON_FEDORA, TO_NEW_KEY, TO_RHEL_9, TO_STREAM_10, cluster
from lab.coreos import GB, MB, daemon_log
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.access.offline.opening import opened
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.inside.daemon_log import facts_in
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

MINOR = ["4.16.9", "4.17"]
MONITORED = {"remediation_monitoring_url": "http://127.0.0.1:9090"}
FEATURE = "feature.node.kubernetes.io/"


def sample(fact, value, **labels):
    return {"metric": {"fact": fact, "instance": "n1", **labels}, "value": [0, str(value)]}


def room(boot=240 * MB, sysroot=90 * GB):
    mounts = {"/boot": (366 * MB, boot), "/sysroot": (120 * GB, sysroot)}
    return [
        sample(fact, value, mountpoint=mount)
        for mount, values in mounts.items()
        for fact, value in zip(("fs_size", "fs_free"), values, strict=True)
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((), []),
        (
            ("LayeredPackages: htop 'perl(Foo) >= 1'", "  tmux"),
            ["layered htop", "layered perl(Foo) >= 1", "layered tmux"],
        ),
        (("LocalPackages: a-b-1.0-1.el9.x86_64",), ["local a-b-1.0-1.el9.x86_64"]),
        (("RemovedBasePackages: a b 1.0-1, c 2-1",), ["removed a", "removed b", "removed c"]),
        (("LocalOverrides: kernel kernel-core 5.14-1 -> 5.14-2",), ["replaced kernel", "replaced kernel-core"]),
    ],
)
@pytest.mark.parametrize("stamp", ["", "2024-10-24T13:03:55.207159993Z "])
def test_the_booted_deployment_is_read_from_the_log(lines, expected, stamp):
    log = daemon_log(*lines, rollback=["LayeredPackages: gone"])
    facts = facts_in("".join(stamp + line for line in log.splitlines(keepends=True)))
    assert [" ".join(package) for package in facts.packages] == expected
    assert (facts.has_every_request, facts.born_in) == (True, (4, 16))


def test_a_log_that_is_cut_anywhere_never_passes_for_a_node_with_no_packages():
    lines = daemon_log("LayeredPackages: htop", unsupported=["htop"]).splitlines(keepends=True)
    assert {facts_in("".join(lines[:end])).packages for end in range(len(lines))} == {None, (("layered", "htop"),)}


@pytest.mark.parametrize(
    ("log", "state", "causes"),
    [
        (daemon_log(), "clear", []),
        (daemon_log("LayeredPackages: usbguard"), "clear", []),
        (daemon_log(unsupported=["cri-o"]), "found", []),
        (daemon_log("LayeredPackages: htop", unsupported=["htop"]), "found", []),
        ("I0101 10:00:00.000000 1 daemon.go:1] The log has been rotated\n", "unknown", ["not_inspected"]),
        (ApiError(403, "no"), "unknown", ["forbidden"]),
    ],
)
def test_packages_by_the_log(ask, log, state, causes):
    answer = ask("node_packages", MINOR, logs={"mcd-n1": log}, **cluster(None))
    assert (answer["state"], [missing["cause"] for missing in answer["missing"]]) == (state, causes)
    assert answer["only_advises"]


def test_no_log_is_read_of_a_daemon_that_counts_no_package(ask):
    objects = cluster(None) | {"logs": {"mcd-n1": ApiError(500, "asked")}}
    assert ask("node_packages", MINOR, MONITORED, samples=[sample("packages", 0)], **objects)["state"] == "clear"
    assert ask("node_packages", MINOR, MONITORED, samples=[sample("packages", 1)], **objects)["state"] == "unknown"


def test_an_extension_of_okd_is_no_package_by_hand(ask):
    objects = cluster(None, **ON_FEDORA) | {"logs": {"mcd-n1": daemon_log("LayeredPackages: htop")}}
    assert ask("node_packages", OFF_FEDORA, **objects)["findings"][0]["blocking"]
    metadata = {"name": "99-tools", "labels": {f"{coreos.PREFIX}role": "worker"}}
    objects["machineconfigs"] = [{"metadata": metadata, "spec": {"extensions": ["htop"]}}]
    assert ask("node_packages", OFF_FEDORA, **objects)["state"] == "clear"


@pytest.mark.parametrize(
    ("samples", "state", "blocking", "causes"),
    [
        (room(), "clear", [], []),
        (room(boot=90 * MB), "found", [False], []),
        (room(boot=20 * MB), "found", [True], []),
        (room(sysroot=2 * GB), "found", [True], []),
        (room(boot=float("nan")), "unknown", [], ["not_inspected"]),
        (ApiError(503, "down"), "unknown", [True], ["monitoring"]),
    ],
)
def test_room_by_the_metrics(ask, samples, state, blocking, causes):
    answer = ask("node_disk_space", MINOR, MONITORED, samples=samples, **cluster(None))
    assert (answer["state"], [finding["blocking"] for finding in answer["findings"]]) == (state, blocking)
    assert [missing["cause"] for missing in answer["missing"]] == causes


def test_an_earlier_lack_of_room_is_advice_where_nothing_measures_it(ask):
    error = "Installing kernel: regfile copy: No space left on device"
    noted = cluster(None, **{"ostree-finalize-staged-failure": error})
    (finding,) = ask("node_disk_space", MINOR, **noted)["findings"]
    assert (finding["blocking"], error in finding["evidence"][0]) == (False, True)
    assert ask("node_disk_space", MINOR, MONITORED, samples=room(), **noted)["state"] == "clear"


def test_drift_that_only_the_metric_and_the_machine_config_node_tell_of_is_advice(ask):
    degraded = {"type": "NodeDegraded", "status": "True", "message": 'content mismatch for file "/etc/a"'}
    objects = cluster(None) | {
        "machineconfignodes": [{"metadata": {"name": "n1"}, "status": {"conditions": [degraded]}}]
    }
    (finding,) = ask("node_drift", ["4.19.9", "4.20"], MONITORED, samples=[sample("drift", 1)], **objects)["findings"]
    assert (finding["blocking"], '"/etc/a"' in finding["evidence"][1]) == (False, True)


def test_a_cpus_model_is_only_a_hint_and_labels_are_proof(ask):
    def blocking(*flags, model="Intel(R) Xeon(R) CPU E5-2670 v2 @ 2.50GHz"):
        objects = cluster(None, kubelet=32, labels={f"{FEATURE}cpu-cpuid.{flag}": "true" for flag in flags})
        answer = ask(
            "node_cpu_level", TO_STREAM_10, MONITORED, samples=[sample("cpu_model", 1, model_name=model)], **objects
        )
        return [finding["blocking"] for finding in answer["findings"]]

    assert blocking() == blocking("AVX") == [False]
    assert blocking("CMPXCHG8", "FXSR", "AVX") == [True]
    assert blocking("AVX2", "FMA3") == blocking(model="Intel(R) Xeon(R) CPU E5-2670 v3 @ 2.30GHz") == []


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as whole:
        for path, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (member := tarfile.TarInfo(path)).size = len(data)
            whole.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def cpu_archive(flags):
    return archive({"proc/cpuinfo": f"processor : 0\nflags\t: {flags}\n"})


SECURE = "[    0.000000] secureboot: Secure boot enabled\n"
EARLIER = "machine_config_termination_logs/n1/previous-logs/machine-config-daemon/0.log"
JOURNAL = "host_service_logs/masters/ostree-finalize-staged_service.log"
FULL = "Oct 24 13:00:00.1 n1 ostree[12]: error: Installing kernel: No space left on device\n"


@pytest.mark.parametrize(
    ("rule", "versions", "files", "state"),
    [
        ("node_cpu_level", TO_RHEL_9, {"nodes/n1/sysinfo.tgz": cpu_archive(coreos.V1)}, "found"),
        ("node_cpu_level", TO_RHEL_9, {"nodes/n1/sysinfo.tgz": cpu_archive(coreos.V2)}, "clear"),
        ("node_cpu_level", TO_RHEL_9, {"nodes/n1/sysinfo.tgz": cpu_archive(coreos.V1)[:40]}, "unknown"),
        ("node_selinux", MINOR, {"nodes/n1/proc_cmdline": "rw selinux=0\n"}, "found"),
        ("node_selinux", MINOR, {"nodes/n1/dmesg": "systemd[1]: Successfully loaded SELinux policy\n"}, "clear"),
        ("node_boot_loader", TO_NEW_KEY, {"nodes/n1/dmesg": SECURE.replace("enabled", "disabled")}, "clear"),
        ("node_boot_loader", TO_NEW_KEY, {"nodes/n1/dmesg": SECURE, EARLIER: daemon_log()}, "clear"),
        (
            "node_boot_loader",
            TO_NEW_KEY,
            {"nodes/n1/dmesg": SECURE, EARLIER: daemon_log(boot_image="412.86.202301311551-0")},
            "found",
        ),
        ("node_disk_space", MINOR, {JOURNAL: FULL}, "found"),
        ("node_disk_space", MINOR, {JOURNAL: f"{FULL}Oct 25 13:00:00.1 n1 ostree[9]: Bootloader updated\n"}, "unknown"),
    ],
)
def test_the_files_of_a_must_gather(tmp_path, rule, versions, files, state):
    """It comes as an archive, of which only some files are unpacked. Whatever it lacks is only not checked."""
    node = {"apiVersion": "v1", "kind": "Node", **coreos.node_object("n1", kubelet=25)}
    monitoring = {"apiVersion": "config.openshift.io/v1", "kind": "ClusterOperator", "metadata": {"name": "monitoring"}}
    usual = {
        "cluster-scoped-resources/core/nodes/n1.yaml": json.dumps(node),
        "cluster-scoped-resources/config.openshift.io/clusteroperators/monitoring.yaml": json.dumps(monitoring),
        f"namespaces/{coreos.NAMESPACE}/{coreos.NAMESPACE}.yaml": json.dumps({"metadata": {"name": coreos.NAMESPACE}}),
        f"namespaces/{coreos.NAMESPACE}/core/pods.yaml": "apiVersion: v1\nkind: List\nitems: []\n",
    }
    (packed := tmp_path / "gather.tgz").write_bytes(archive({f"gather/{p}": c for p, c in (usual | files).items()}))
    (scratch := tmp_path / "scratch").mkdir()
    api = GatherApi(opened(str(packed), scratch, 10).directory)
    snapshot = reader.fill(Snapshot(Upgrade.from_json(versions), [rule]), api)
    decided = decision(RULES[rule], Snapshot.loads(snapshot.dumps()))
    assert (decided.state, decided.complete) == (state, True)
