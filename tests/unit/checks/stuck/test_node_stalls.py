"""Stalls at a node, a pool or the update itself: each ends in its cause and its cure."""

from dataclasses import replace

import pytest

from lab.cases.objects import item, version
from lab.cases.troubles import (
    AT_REST,
    MCO,
    NEW,
    OLD,
    UPDATING,
    ago,
    crashing,
    degraded,
    machine_config,
    node,
    operator,
    pod,
    rolling_pool,
    since,
    unschedulable,
    updating,
    waiting,
    webhook,
)
from lab.cases.workloads import budget
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.journal.session import Session

SILENT = since(120, "Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")
DRAINED = {"desiredConfig": "new", "desiredDrain": "drain-new", "lastAppliedDrain": "drain-new", "cordoned": 130}
DONE = {"currentConfig": "new", "desiredConfig": "new"}
ON_THE_NODE = "oc debug node/n1 --to-namespace=default -- chroot /host"
WORKERS_ONLY = [NEW, NEW]


def pool(name="worker", *conditions, most=1, **more):
    made = rolling_pool(name, *conditions, **more)
    made["spec"] |= {"configuration": {"name": "new"}, "maxUnavailable": most}
    return made


def failing_pool(name="worker", **more):
    return pool(name, since(60, "NodeDegraded", True), **more)


def failing(reason, name="n1", **more):
    return node(name, state="Degraded", reason=reason, **DRAINED, **more)


def lost(name="n1", **more):
    return node(name, SILENT, state="Working", **DRAINED, **more)


def blockers(findings):
    return [finding for finding in findings if finding.blocking and finding.status == "open"]


PULL = 'initializing source docker://quay.io/a@sha256:1: pinging container registry quay.io: Get "https://quay.io/v2/"'
WRONG_SYSTEM = 'unexpected on-disk state validating against new: expected target osImageURL "q.io/a@sha256:2", have "b"'
# The node's reason, the words of the summary, and those of the cure.
REASONS = {
    "DNS": (
        f"failed to run command nice (6 tries): [running podman pull failed: retrying\nError: {PULL}: dial tcp: "
        "lookup quay.io on 10.0.0.2:53: read udp 10.0.0.6:4->10.0.0.2:53: i/o timeout\n: exit status 125]",
        "quay.io cannot be resolved from that node",
        f"{ON_THE_NODE} getent hosts quay.io",
    ),
    "packages": (
        "failed to update OS: error running rpm-ostree rebase b: error: Packages not found: tmux, screen\n: exit 1",
        "does not have: tmux, screen.",
        f"reboots the node, run: {ON_THE_NODE} rpm-ostree uninstall --reboot tmux screen Only if you want to undo",
    ),
    "an extension": (
        "error running rpm-ostree update --install usbguard: error: Packages not found: usbguard",
        "A MachineConfig asks for an extension",
        "Remove it from the MachineConfig",
    ),
    "the cause inside the symptom": (
        f"{WRONG_SYSTEM}; possible root cause: error: Installing kernel: regfile copy: No space left on device",
        "/boot is too full",
        "rpm-ostree cleanup --rollback",
    ),
    "the symptom alone": (
        WRONG_SYSTEM,
        "booted another operating system",
        "ostree-unverified-registry:q.io/a@sha256:2",
    ),
    "a mode": (
        'mode mismatch for file: "/etc/motd"; expected: -rw-r--r--/420/0644; received: -rwxr-xr-x/493/0755',
        "the mode of /etc/motd",
        f"needs no reboot, run: {ON_THE_NODE} chmod 0644 /etc/motd",
    ),
    "unheard of": ("error: the moon is full", "cannot apply its configuration.", "No cure is known"),
}


@pytest.mark.parametrize("case", REASONS)
def test_a_degraded_node_ends_in_its_cause_and_its_cure(diagnose, case):
    reason, cause, cure = REASONS[case]
    objects = {"machineconfigpools": [failing_pool()], "machineconfigs": [machine_config("50-motd", "/etc/issue")]}
    (found,) = diagnose(AT_REST, api_nodes=[failing(reason)], **objects)
    assert (cause in found.summary, cure in found.to_do) == (True, True)
    assert found.decisive in found.evidence
    assert found.decisive.removeprefix("n1: ") in reason.split("\n")
    assert any("possible cause is the custom" in line for line in found.evidence) == (case == "unheard of")


def test_a_package_keeps_its_name_in_a_reason_that_the_pool_has_quoted(diagnose):
    said = 'Node n1 is reporting: "error: Packages not found: screen, vim\\n: exit status 1"'
    pools = [pool("worker", since(60, "NodeDegraded", True, message=said))]
    (found,) = diagnose(AT_REST, machineconfigpools=pools, api_nodes=[node()])
    assert found.commands[0].arguments[-3:] == ["--reboot", "screen", "vim"]


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ("failed to update OS to a after retries: timed out waiting for the condition", "does not trust"),
        ("error: Transaction in progress: rebase", "has hung"),
    ],
)
def test_the_daemons_log_counts_only_where_the_reason_leaves_the_cause_out(diagnose, reason, cause):
    log = (
        f"W0101 10:00:00.1 update.go:1] Failed to update OS (will retry): {PULL}: x509: certificate signed by unknown\n"
    )
    daemon = {
        "pods": [pod(f"{MCO}/machine-config-daemon-x", kind="DaemonSet")],
        "logs": {"machine-config-daemon-x": log},
    }
    (found,) = diagnose(AT_REST, machineconfigpools=[failing_pool()], api_nodes=[failing(reason)], **daemon)
    assert cause in found.summary


def test_the_error_of_the_last_shutdown_explains_the_wrong_system(diagnose):
    noted = {"ostree-finalize-staged-failure": "error: Installing kernel: No space left on device"}
    (found,) = diagnose(AT_REST, machineconfigpools=[failing_pool()], api_nodes=[failing(WRONG_SYSTEM, **noted)])
    assert "/boot is too full" in found.summary


APART = "0/3 nodes are available: 1 node(s) were unschedulable, 2 node(s) didn't match pod anti-affinity rules."
SHORT = "APIServerDeploymentDegraded: {} of 3 requested instances are unavailable for apiserver"


@pytest.mark.parametrize(
    ("message", "pods", "subjects"),
    [
        ("It has too few pods.", [unschedulable(APART)], ["master"]),
        (SHORT.format(1), [], ["master"]),
        (SHORT.format(2), [], ["dns", "master"]),
        (SHORT.format(1) + " dns-5d8f-a", [pod(container=crashing(), nodeName="n2")], ["dns", "master"]),
    ],
)
def test_what_waits_for_a_degraded_node_is_its_symptom(diagnose, message, pods, subjects):
    nodes = [failing("error: No packages in transaction", role="master"), node("n2", role="master")]
    objects = {"clusteroperators": [degraded(message)], "machineconfigpools": [failing_pool("master")], "pods": pods}
    found = blockers(diagnose(UPDATING, clusterversions=[updating("")], api_nodes=nodes, **objects))
    assert sorted(finding.object for finding in found if finding.object != "version") == subjects


def test_operators_that_name_one_unlisted_node_are_one_finding(diagnose):
    said = (
        'The master nodes not ready: node "m3" not ready since 2026-01-01 10:00:00 +0000 UTC because KubeletNotReady '
    )
    operators = [degraded(said + "(No CNI configuration file)", name=name) for name in ("etcd", "kube-scheduler")]
    (found,) = diagnose(AT_REST, clusteroperators=operators, api_nodes=[node()])
    assert "The node m3 is not ready. Its pod network has not started." in found.summary
    assert ("No CNI configuration file" in found.decisive, "lists no node" in found.remedy) == (True, True)


def labelled(made, created=None, **labels):
    made["metadata"]["labels"] |= labels
    made["metadata"] |= {"creationTimestamp": created} if created else {}
    return made


# The nodes beside the lost n1, and what the comparison says.
COMPARISONS = {
    "the first of each pool": ([lost("m1", role="master"), node("n2")], "The first node of each pool is lost (n1, m1)"),
    "the very first": ([node("n2"), node("m1", role="master")], "the first node to reboot"),
    "its hardware": ([labelled(node("n2", **DONE), model="new")], "they have the label model=old"),
    "a lack": ([labelled(node("n2", **DONE), model="old", avx2="true")], "they lack the label avx2"),
    "its age": (
        [labelled(node("n2", **DONE), "2025-01-01T00:00:00Z", model="old")],
        "installed earlier (by 2022-01-19)",
    ),
    "its pool": ([labelled(node("m1", role="master", **DONE), model="old")], "apart: their pool"),
    "nothing": ([labelled(node("n2", **DONE), model="old")], "suspect the machines themselves"),
}


@pytest.mark.parametrize("case", COMPARISONS)
def test_a_lost_node_is_compared_with_the_others(diagnose, case):
    others, words = COMPARISONS[case]
    objects = {"machineconfigpools": [pool(), pool("master")], "api_nodes": [labelled(lost(), model="old"), *others]}
    (found,) = (f for f in diagnose(UPDATING, clusterversions=[updating("")], **objects) if f.object == "n1")
    assert found.summary == "The node n1 has not come back from its reboot into the new operating system."
    assert words in found.decisive
    assert all(words in found.to_do for words in ("console", "previous boot entry", "rpm-ostree rollback --reboot"))


def test_a_node_that_fell_silent_in_its_drain_was_not_lost_in_a_reboot(diagnose):
    silent = node("n1", SILENT, state="Working", **DRAINED | {"lastAppliedDrain": "uncordon-old"})
    (found,) = diagnose(AT_REST, api_nodes=[silent])
    assert (found.summary, "rollback" in found.to_do) == ("The node n1 is not ready.", False)


DOWN = since(60, "Ready", False)


@pytest.mark.parametrize(
    ("versions", "most", "away", "blocking"),
    [
        (AT_REST, 1, [node(cordoned=60)], True),
        (AT_REST, 2, [node(cordoned=60)], False),
        (AT_REST, 2, [node(cordoned=60), failing("failed to drain node", "n3")], True),
        (AT_REST, 2, [node(cordoned=60), node("n3", state="Working", **DRAINED | {"cordoned": 3})], False),
        (AT_REST, 2, [node("n1", DOWN)], True),
        (WORKERS_ONLY, 2, [node("n1", DOWN)], False),
        (WORKERS_ONLY, 1, [node("n1", DOWN)], True),
        (WORKERS_ONLY, 2, [lost()], True),
        (AT_REST, 2, [node(cordoned=60, role="master")], True),
    ],
)
def test_a_node_blocks_if_it_uses_up_its_pools_allowance_or_holds_an_operator(ask, versions, most, away, blocking):
    pools = [pool(most=most), pool("master", most=most)]
    (found,) = ask("node_not_ready", versions, machineconfigpools=pools, api_nodes=[*away, node("n2")])["findings"]
    assert (found["object"], found["blocking"]) == ("n1", blocking)


@pytest.mark.parametrize("pools", [[pool(most=5)], ApiError(403, "no"), []])
def test_a_node_blocks_if_it_is_the_last_or_its_pool_is_not_known(ask, pools):
    nodes = [node(cordoned=60), node("n2", **DONE)]
    assert ask("node_not_ready", WORKERS_ONLY, machineconfigpools=pools, api_nodes=nodes)["findings"][0]["blocking"]


# The node's annotations, the words of the summary, and those of the cure.
CONTRADICTIONS = {
    "a drain is left over": (
        DONE | {"desiredDrain": "drain-new", "lastAppliedDrain": "uncordon-old"},
        "still asks to be drained",
        "machineconfiguration.openshift.io/desiredDrain=uncordon-new",
    ),
    "no uncordon": (
        DONE | {"desiredDrain": "uncordon-new", "lastAppliedDrain": "drain-new"},
        "nothing answers",
        "k8s-app=machine-config-controller",
    ),
    "working on nothing": (
        DONE | {"state": "Working", "desiredDrain": "drain-new", "lastAppliedDrain": "drain-new"},
        "it is Working",
        "--field-selector=spec.nodeName=n1",
    ),
    "done too early": (
        {"desiredConfig": "new", "desiredDrain": "uncordon-old", "lastAppliedDrain": "uncordon-old"},
        "it is Done",
        "k8s-app=machine-config-daemon",
    ),
    "done without its layered image": (
        DONE | {"desiredImage": "lab.invalid/os", "desiredDrain": "uncordon-new", "lastAppliedDrain": "uncordon-new"},
        "it is Done",
        "k8s-app=machine-config-daemon",
    ),
    "its target is gone": (
        {"desiredConfig": "bad", "state": "Degraded", "reason": 'machineconfig "bad" not found'},
        "refers to the MachineConfig bad, which does not exist",
        "machineconfiguration.openshift.io/desiredConfig=new",
    ),
    "its target is superseded": (
        {"desiredConfig": "bad", "state": "Degraded", "reason": "mkdir /home/core/a: not a directory"},
        "still tries bad, though its pool has moved on to new",
        "machineconfiguration.openshift.io/desiredConfig=new",
    ),
    "its origin is gone": (
        {"currentConfig": "bad", "desiredConfig": "new", "state": "Degraded", "reason": '"bad" not found'},
        "refers to the MachineConfig bad",
        "Recreate the MachineConfig from that copy",
    ),
}


@pytest.mark.parametrize("case", CONTRADICTIONS)
def test_a_node_whose_state_contradicts_itself(diagnose, case):
    noted, cause, cure = CONTRADICTIONS[case]
    configs = [item(name) for name in ("old", "new")]

    def found(minutes):
        pools = [failing_pool() if "reason" in noted else pool(minutes=minutes)]
        nodes = [node(cordoned=minutes, **noted)]
        return blockers(diagnose(WORKERS_ONLY, machineconfigpools=pools, machineconfigs=configs, api_nodes=nodes))

    (stuck,) = found(200)
    assert (cause in stuck.summary, cure in stuck.to_do) == (True, True)
    assert len(found(3)) == ("reason" in noted)


@pytest.mark.parametrize(("made", "words"), [(failing_pool(), "counts a degraded node"), (pool(), "is not updated")])
def test_a_pool_whose_status_contradicts_its_nodes(diagnose, made, words):
    (found,) = diagnose(WORKERS_ONLY, machineconfigpools=[made], api_nodes=[node(**DONE)])
    assert (words in found.summary, "k8s-app=machine-config-controller" in found.to_do) == (True, True)


def test_a_pool_that_waits_for_a_layered_image_does_not_contradict_its_nodes(diagnose):
    layered = node(**DONE, currentImage="lab.invalid/os@a", desiredImage="lab.invalid/os@a")
    (found,) = diagnose(WORKERS_ONLY, machineconfigpools=[pool()], api_nodes=[layered])
    assert "contradicts" not in found.summary


def history(*entries, minutes=20):
    times = {"startedTime": ago(minutes), "completionTime": ago(minutes)}
    listed = [{"version": name, "state": state, "image": f"lab.invalid/r:{name}", **times} for name, state in entries]
    return version(history=listed)


@pytest.mark.parametrize(("reported", "findings"), [(OLD, 1), (NEW, 0), ("v1.2", 0)])
def test_a_complete_update_with_an_operator_of_the_release_before(ask, reported, findings):
    behind = operator()
    behind["status"]["versions"][0]["version"] = reported
    objects = history((NEW, "Completed"), (OLD, "Completed"), minutes=600)
    found = ask("update_stuck", [NEW, "4.20"], clusteroperators=[behind], **objects)["findings"]
    assert [(finding["effect"], "contradicts" in finding["summary"]) for finding in found] == [
        ("advice", True)
    ] * findings


@pytest.mark.parametrize(("newer", "blocking"), [(NEW, True), ("4.18.20", False)])
@pytest.mark.parametrize("state", ["Partial", "Completed"])
def test_a_rollback_is_called_one(ask, newer, blocking, state):
    objects = history((OLD, "Partial"), (newer, state), (OLD, "Completed"))
    (found,) = ask("update_stuck", [newer if state == "Completed" else OLD, OLD, OLD], **objects)["findings"]
    assert (f"rollback from {newer} to the older release {OLD}" in found["summary"], found["blocking"]) == (
        True,
        blocking,
    )
    assert f"--to-image=lab.invalid/r:{newer}" in found["remedy"]


def test_a_refused_rollback_is_to_be_withdrawn(diagnose):
    said = 'Precondition "ClusterVersionRollback" failed because of "LowDesiredVersion": 4.17.1 is less than 4.18.9'
    (found,) = diagnose(AT_REST, **version(since(9, "ReleaseAccepted", False, "PreconditionChecks", said)))
    assert ("is a rollback" in found.summary, "oc adm upgrade --clear" in found.to_do) == (True, True)


@pytest.mark.parametrize(("minutes", "subjects"), [(50, ["version"]), (600, ["dns", "etcd", "version"])])
def test_an_installation_is_one_blocker_until_it_is_overdue(diagnose, minutes, subjects):
    operators = [degraded(name=name, minutes=45) for name in ("dns", "etcd")]
    found = blockers(diagnose(AT_REST, clusteroperators=operators, **history((OLD, "Partial"), minutes=minutes)))
    assert sorted(finding.object for finding in found) == subjects
    assert any("still being installed" in finding.summary for finding in found)


def test_an_installation_does_not_hide_a_degraded_pool(diagnose):
    objects = {"machineconfigpools": [failing_pool()], "api_nodes": [failing("error: Transaction in progress")]}
    found = blockers(diagnose(AT_REST, **objects, **history((OLD, "Partial"))))
    assert sorted(finding.object for finding in found) == ["version", "worker"]


@pytest.mark.parametrize(("versions", "is_judged"), [([NEW, OLD, OLD], True), ([NEW, OLD], False)])
def test_a_cluster_that_is_being_rolled_back_is_not_past_its_target(versions, is_judged):
    access = Access("oc", "", "", named=True, timeout=1)
    session = Session("c", access, "https://lab.invalid", "c", Upgrade.from_json(versions), [], [], [], {})
    assert ("update_stuck" in replace(session, selected=["update_stuck"]).applicable) == is_judged


STARTING = {"state": {"running": {}}}


@pytest.mark.parametrize(
    ("container", "minutes", "is_updating", "status"),
    [
        (STARTING, 7, True, "unknown"),
        (STARTING, 40, True, "open"),
        (STARTING, 7, False, "open"),
        (waiting("ImagePullBackOff"), 7, True, "open"),
        (crashing(), 7, True, "open"),
    ],
)
def test_a_pod_that_a_drain_has_just_moved_gets_time_to_start(ask, container, minutes, is_updating, status):
    objects = budget(healthy=1, minAvailable=1)
    objects["poddisruptionbudgets"][0]["status"]["expectedPods"] = 2
    objects["pods"].append(pod("shop/db-2", container, minutes=minutes, metadata={"labels": {"app": "db"}}))
    nodes = [node(), node("n9", desiredConfig="new" if is_updating else "old")]
    (found,) = ask("pdb_blocks_drain", AT_REST, api_nodes=nodes, **objects)["findings"]
    assert found["status"] == status


def test_the_schedulers_reason_is_the_decisive_line_of_a_budget(ask):
    objects = budget(healthy=1, minAvailable=1)
    objects["poddisruptionbudgets"][0]["status"]["expectedPods"] = 2
    objects["pods"].append(unschedulable(APART, "shop/db-2", metadata={"labels": {"app": "db"}}))
    (found,) = ask("pdb_blocks_drain", AT_REST, mutatingwebhookconfigurations=[webhook()], **objects)["findings"]
    assert found["decisive"] == f"The scheduler says: {APART}"


GATE = since(60, "Upgradeable", False, "AdminAckRequired", "Kubernetes 1.32 removes APIs.")


def test_the_cluster_versions_word_counts_where_the_gates_cannot_be_read(ask):
    found = ask("admin_ack", AT_REST, configmaps=ApiError(403, "no"), **version(GATE))["findings"]
    assert [(finding["status"], "removes APIs" in str(finding["evidence"])) for finding in found] == [
        ("open", True),
        ("unknown", False),
    ]


def test_the_cluster_versions_word_counts_where_the_operators_cannot_be_read(ask):
    refusal = version(since(60, "Upgradeable", False, "ResourceDeletesInProgress"))
    found = ask("operator_not_upgradeable", AT_REST, clusteroperators=ApiError(403, "no"), **refusal)["findings"]
    assert [(finding["object"], finding["status"]) for finding in found] == [
        ("version", "open"),
        ("cluster", "unknown"),
    ]
