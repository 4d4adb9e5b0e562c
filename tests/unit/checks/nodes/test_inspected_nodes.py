"""The real script on made-up nodes, and what the rules make of its output."""

import pytest

from lab import coreos
from lab.cases.nodes import CASES, INSPECTING, OFF_FEDORA, OLD_LOADER, ON_FEDORA, TO_STREAM_10, cluster, layered
from lab.coreos import CHRONY, GB, MB, CoreOs
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

MINOR, PATCH = ["4.16.9", "4.17"], ["4.16.9", "4.16.30"]
ON_NODE = "oc debug node/n1 --to-namespace=default -- chroot /host "
EDITED = {"files": {CHRONY: ("edited", 0o644)}}


@pytest.fixture
def inspect(ask):
    def answer(rule, inside, versions=MINOR, **about):
        return ask(rule, versions, INSPECTING, **cluster(CoreOs(**inside), **about))

    return answer


def outcome(answer):
    found = answer["findings"]
    return (
        "".join("blocks" if f["blocking"] and f["status"] == "open" else f["status"] for f in found) or answer["state"]
    )


def commands(answer):
    (finding,) = answer["findings"]
    return [" ".join(command["arguments"]).removeprefix(ON_NODE) for command in finding["commands"]]


REALTIME = {
    "packages": ["kernel-rt-core", "kernel-rt-kvm"],
    "requested-base-removals": ["kernel", "kernel-core", "kernel-modules-core"],
}


@pytest.mark.parametrize(
    ("rule", "inside", "versions", "expected"),
    [
        ("node_packages", {"booted": REALTIME}, MINOR, "clear"),
        ("node_packages", {"booted": {"requested-base-removals": ["kernel"]}}, MINOR, "open"),
        ("node_packages", {"booted": {"requested-packages": ["cri-o"]}}, MINOR, "open"),
        ("node_packages", {"others": ({"packages": ["htop"]},)}, MINOR, "clear"),
        ("node_disk_space", {"boot_free": 110 * MB}, MINOR, "open"),
        ("node_disk_space", {"boot_free": 80 * MB}, PATCH, "open"),
        ("node_disk_space", {"boot_free": 80 * MB, "others": ({"pinned": False},)}, MINOR, "open"),
        ("node_disk_space", {"boot_free": 80 * MB, "others": ({"pinned": True},)}, MINOR, "blocks"),
        ("node_disk_space", {"sysroot_free": 3 * GB}, PATCH, "blocks"),
        ("node_disk_space", {"sysroot_free": 6 * GB}, MINOR, "open"),
        ("node_disk_space", {"sysroot_free": 8 * GB}, MINOR, "clear"),
        ("node_drift", {"files": {coreos.UNIT: None}}, PATCH, "blocks"),
        ("node_drift", {"files": {coreos.EMPTY_DROP_IN: None}}, MINOR, "clear"),
        ("node_drift", {"files": {coreos.EMPTY_DROP_IN: ("[Service]", 0o644)}}, MINOR, "blocks"),
        ("node_drift", {"files": EDITED["files"] | {"/run/machine-config-daemon-force": ("", 0o644)}}, MINOR, "clear"),
        ("node_drift", {"kernel_arguments": 'cgroup_no_v1="all" psi=0 added=1'}, MINOR, "clear"),
        ("node_drift", {"kernel_arguments": "cgroup_no_v1=all psi=1"}, MINOR, "blocks"),
        ("node_selinux", {"kernel_arguments": "selinux=0"}, MINOR, "open"),
        ("node_selinux", {"selinux": "disabled", "files": {"/proc/1/mounts": None}}, MINOR, "open"),
    ],
)
def test_only_what_is_sure_to_stall_blocks(inspect, rule, inside, versions, expected):
    assert outcome(inspect(rule, inside, versions)) == expected


@pytest.mark.parametrize(
    ("rule", "inside", "expected"),
    [
        ("node_packages", layered("htop"), "blocks"),
        ("node_packages", {"booted": {"requested-local-packages": ["a-1-1.noarch"]}}, "open"),
        ("node_selinux", {"selinux": "disabled"}, "blocks"),
        ("node_okd_boot", {"has_secure_boot": True}, "blocks"),
        ("node_okd_boot", {"programs": {"tune2fs": "exit 1"}}, "unknown"),
    ],
)
def test_leaving_fedora_has_its_own_stalls(inspect, rule, inside, expected):
    assert outcome(inspect(rule, inside, OFF_FEDORA, **ON_FEDORA)) == expected


def test_a_cpu_blocks_only_the_hop_that_needs_more(inspect):
    (finding,) = inspect("node_cpu_level", {"cpu": coreos.V2}, TO_STREAM_10, kubelet=32)["findings"]
    assert (finding["blocking"], finding["summary"]) == (True, "The CPU is below x86-64-v3, which 4.20 needs.")
    assert "lacks avx, avx2," in finding["evidence"][0]
    (finding,) = inspect("node_cpu_level", {"cpu": coreos.V2}, ["4.18.0-okd-scos.9", "4.19"], kubelet=31)["findings"]
    assert (finding["blocking"], finding["later"]) == (False, True)
    assert outcome(inspect("node_cpu_level", {"cpu": coreos.V2}, ["4.19.9", "4.20"], kubelet=32)) == "not_applicable"
    assert outcome(inspect("node_cpu_level", {"cpu": ""}, TO_STREAM_10, architecture="arm64")) == "not_applicable"


@pytest.mark.parametrize(
    ("inside", "cure"),
    [
        ({"boot_loader": OLD_LOADER}, "bootupctl update"),
        ({"boot_loader": "", "boot_image": "411.86.202210041459-0"}, "bootupctl adopt-and-update"),
        ({"boot_loader": "", "boot_image": "414.92.202310210434-0"}, None),
        ({"boot_image": "411.86.202210041459-0"}, None),
    ],
)
def test_an_arm_node_needs_a_newer_grub(inspect, inside, cure):
    answer = inspect("node_boot_loader", inside, ["4.18.9", "4.19"], kubelet=31, architecture="arm64")
    assert commands(answer) == ["bootupctl status", cure] if cure else outcome(answer) == "clear"


def test_a_cure_names_each_package_and_its_undo_comes_after_the_reboot(inspect):
    booted = {"packages": ["htop", "usbguard"], "requested-packages": ["htop", "usbguard", "--help"]}
    answer = inspect("node_packages", {"booted": booted | {"requested-base-removals": ["nano"]}})
    assert commands(answer) == [
        "rpm-ostree uninstall htop",
        "rpm-ostree override reset nano",
        "oc adm drain n1 --ignore-daemonsets --delete-emptydir-data",
        "systemctl reboot",
        "oc adm uncordon n1",
        "rpm-ostree install --allow-inactive htop",
        "rpm-ostree override remove nano",
    ]
    assert "To remove the packages, which takes effect at the next reboot" in answer["findings"][0]["remedy"]


def test_each_node_has_its_own_commands_and_several_are_cured_in_turn(ask):
    def findings(*insides):
        return ask("node_drift", MINOR, INSPECTING, **cluster(*insides))["findings"]

    both = findings(CoreOs(**EDITED), CoreOs(**EDITED))
    assert [(f["object"], f["commands"][0]["arguments"][2]) for f in both] == [("n1", "node/n1"), ("n2", "node/n2")]
    assert ["one node at a time" in f["remedy"] for f in (*both, *findings(CoreOs(**EDITED)))] == [True, True, False]


def test_a_single_node_is_not_drained(inspect):
    answer = inspect("node_packages", layered("htop"), controlPlaneTopology="SingleReplica")
    assert commands(answer)[:2] == ["rpm-ostree uninstall htop", "systemctl reboot"]


def test_a_mode_is_restored_in_place_and_a_content_by_the_daemon(inspect):
    answer = inspect("node_drift", {"files": {CHRONY: (coreos.MANAGED[CHRONY][0], 0o600)}})
    assert commands(answer) == [f"chmod 0644 {CHRONY}", f"chmod 0600 {CHRONY}"]
    answer = inspect("node_drift", EDITED)
    assert commands(answer) == [f"cp --archive --parents {CHRONY} /var/tmp", "touch /run/machine-config-daemon-force"]
    assert "which reboots the node and cannot be undone" in answer["findings"][0]["remedy"]


def test_two_faults_of_a_node_are_one_finding_with_the_worse_first(inspect):
    answer = inspect("node_disk_space", {"boot_free": 110 * MB, "sysroot_free": GB, "others": ({"pinned": True},)})
    (finding,) = answer["findings"]
    assert (finding["object"], finding["blocking"]) == ("n1", True)
    assert finding["summary"].startswith("/sysroot has too little room for a new operating system. /boot has little")
    assert commands(answer)[1:] == ["ostree admin pin --unpin 1", "rpm-ostree cleanup --rollback"]


def test_no_content_of_a_file_and_no_password_of_an_argument_is_kept(ask, snapshot_for):
    secret = {"/var/lib/kubelet/config.json": ("new-pull-secret", 0o600)}
    objects = cluster(CoreOs(files=secret, kernel_arguments="cgroup_no_v1=all psi=0 rd.iscsi.password=Own-s3cret"))
    objects["machineconfigs"] = [coreos.rendered("rd.iscsi.password=Lost-s3cret")]
    answer = ask("node_drift", MINOR, INSPECTING, **objects)
    assert "rd.iscsi.password=[hidden]" in answer["findings"][0]["summary"]
    assert "s3cret" not in str(answer)
    objects["nodes"] = objects.pop("api_nodes")
    stored = snapshot_for(["node_drift"], MINOR, INSPECTING, **objects).dumps()
    assert [text for text in ("new-pull-secret", "c2VjcmV0", "Own-s3cret") if text in stored] == []


@pytest.mark.parametrize("noted", [{"desiredConfig": "rendered-worker-2"}, {"state": "Degraded"}])
def test_the_files_of_a_node_in_its_turn_or_already_degraded_are_not_judged(inspect, noted):
    assert outcome(inspect("node_drift", EDITED, **noted)) == "not_applicable"


@pytest.mark.parametrize(
    "about",
    [
        {"image": "Red Hat Enterprise Linux 8.10 (Ootpa)"},
        {"image": "Windows Server 2022 Datacenter"},
        {"labels": {"hypershift.openshift.io/nodePool": "workers"}},
    ],
)
def test_a_node_that_no_daemon_updates_is_left_alone(inspect, about):
    assert outcome(inspect("node_drift", EDITED, **about)) == "not_applicable"


@pytest.mark.parametrize(
    ("reply", "cause", "error"),
    [
        (ApiError(0, "no answer within 30 s"), "inspection_failed", "n2 (no answer within 30 s)"),
        (ApiError(403, "forbidden"), "inspection_forbidden", "forbidden"),
        ("cpu Zm9v\n", "inspection_failed", "n2 (its answer does not have the expected form)"),
        ("Welcome to !", "inspection_failed", "n2 (its answer does not have the expected form)"),
        (CoreOs(programs={"rpm-ostree": "exit 3"}), "inspection_failed", "n2 (rpm-ostree status --json ended with"),
    ],
)
def test_a_node_that_fails_is_unknown_and_costs_no_other_its_answer(ask, reply, cause, error):
    answer = ask("node_drift", MINOR, INSPECTING, **cluster(CoreOs(**EDITED), reply))
    assert [(f["object"], f["status"]) for f in answer["findings"]] == [("n1", "open"), ("cluster", "unknown")]
    assert (answer["missing"][0]["cause"], answer["missing"][0]["error"][: len(error)]) == (cause, error)


def test_a_node_that_does_not_report_is_not_waited_for(ask):
    answer = ask("node_drift", MINOR, INSPECTING, **cluster(None, ready="Unknown") | {"insides": {}})
    assert (answer["state"], answer["missing"][0]["error"]) == ("unknown", "n1 (it is not ready)")


def inspected_pods(canned, snapshot_for, options, *insides):
    empty = snapshot_for(list(CASES), ["4.21.9", "4.22"], options)
    objects = cluster(*insides)
    api = canned(nodes=objects.pop("api_nodes"), **objects)
    reader.fill(Snapshot(empty.upgrade, empty.rules, empty.options), api)
    return api.inspected


def test_all_rules_share_one_run_of_the_script_and_none_runs_unasked(canned, snapshot_for):
    assert inspected_pods(canned, snapshot_for, INSPECTING, CoreOs(), CoreOs()) == ["mcd-n1", "mcd-n2"]
    assert inspected_pods(canned, snapshot_for, {}, CoreOs(), CoreOs()) == []


def test_it_gives_up_on_a_cluster_where_no_node_answers(canned, snapshot_for):
    assert len(inspected_pods(canned, snapshot_for, INSPECTING, *[ApiError(0, "no answer")] * 100)) == 24
