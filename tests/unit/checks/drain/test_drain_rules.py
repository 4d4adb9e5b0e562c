"""Budgets that pass or that their operator lifts, virtual machines, and webhooks that pick their objects."""

import json

import pytest

from lab.cases import troubles
from lab.cases.objects import ADVICE, MACHINE, PATH, STALL, item, node
from lab.cases.rehearsal import cluster, pods, workers
from lab.cases.workloads import budget, machine, webhook
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

UPDATING = {f"{MACHINE}/state": "Working"}
NOT_DRAINED = node(cordoned=True, annotations={f"{MACHINE}/state": "Degraded"})
PRIMARY = {"cnpg.io/cluster": "db", "cnpg.io/instanceRole": "primary"}
REPLICA = {**PRIMARY, "cnpg.io/instanceRole": "replica"}


def ago(seconds):
    return troubles.ago(seconds / 60)


def pod(ready=False, since=20, created=None, phase="Running", on="n2", labels=None, deleted=None, waiting=""):
    metadata = {"labels": labels or {"app": "db"}, "creationTimestamp": ago(created or since)}
    metadata |= {"deletionTimestamp": ago(deleted)} if deleted else {}
    conditions = [condition("Ready", ready) | {"lastTransitionTime": ago(since)}] if on else []
    containers = [{"name": "c", "state": {"waiting": {"reason": waiting}}}]
    status = {"phase": phase, "containerStatuses": containers if waiting else []}
    return item("shop/other", *conditions, metadata=metadata, status=status, spec={"nodeName": on})


def beside(objects, *pods):
    """The budget's own pod is on n1."""
    objects["pods"][0]["spec"]["nodeName"] = "n1"
    return objects | {"pods": [*objects["pods"], *pods]}


def served_by(group, ready=True):
    """The webhook through which an operator checks its own kinds."""
    return webhook(ready, ["things"], group)


def database(*replicas, primary="db-1", running=True):
    tended = {"clusters": [item("shop/db", status={"currentPrimary": primary})]}
    return beside(budget(labels=PRIMARY), *replicas) | tended | served_by("postgresql.cnpg.io", running)


def longhorn():
    held = budget("longhorn-system/manager", labels={"longhorn.io/component": "instance-manager"})
    return beside(held) | {"instancemanagers": [item("longhorn-system/manager-1")]} | served_by("longhorn.io")


def kafka():
    held = budget(labels={"strimzi.io/cluster": "a", "strimzi.io/name": "a-kafka"}, maxUnavailable=0)
    cleaner = item("cleaner", webhooks=[{"name": "strimzi-drain-cleaner.strimzi.io"}])
    return held | {"kafkas": [item("shop/a")], "validatingwebhookconfigurations": [cleaner]}


def short_of_one(*pods, **spec):
    objects = beside(budget(**spec), *pods)
    objects["poddisruptionbudgets"][0]["status"]["expectedPods"] = 2
    return objects


@pytest.mark.parametrize(
    ("pods", "expected"),
    [
        ([{}], "unknown"),
        ([{"phase": "Pending", "on": ""}], "unknown"),
        ([{"created": 9000}], "unknown"),
        ([{"ready": True, "since": 9000, "deleted": 20}], "unknown"),
        ([{}, {"phase": "Failed", "since": 9000}], "unknown"),
        ([{"since": 400}], STALL),
        ([{"phase": "Pending", "on": "", "since": 400}], STALL),
        ([{"ready": True, "since": 9000, "deleted": 400}], STALL),
        ([{"created": 9000, "waiting": "CrashLoopBackOff"}], STALL),
        ([{}, {"since": 400}], STALL),
    ],
    ids=str,
)
def test_a_shortfall_blocks_only_once_it_has_lasted(drain_outcome, pods, expected):
    assert drain_outcome(short_of_one(*(pod(**fields) for fields in pods))) == expected


@pytest.mark.parametrize(("since", "expected"), [(20, "unknown"), (400, STALL)])
def test_a_pod_that_is_not_made_yet_goes_by_the_budgets_own_time(drain_outcome, since, expected):
    objects = short_of_one(maxUnavailable=1)
    at_zero = condition("DisruptionAllowed", False) | {"lastTransitionTime": ago(since)}
    objects["poddisruptionbudgets"][0]["status"]["conditions"] = [at_zero]
    assert drain_outcome(objects) == expected


@pytest.mark.parametrize(
    ("on", "since", "expected"), [("", 2000, "unknown"), ("", 4000, STALL), ("n2", 900, "unknown"), ("n2", 2000, STALL)]
)
def test_a_pod_may_wait_longer_for_a_node_that_is_being_updated(drain_outcome, on, since, expected):
    assert (
        drain_outcome(short_of_one(pod(phase="Pending", on=on, since=since)) | node(annotations=UPDATING)) == expected
    )


@pytest.mark.parametrize(
    ("replica", "expected"),
    [
        ({"ready": True}, "clear"),
        ({"ready": True, "labels": {"cnpg.io/cluster": "db", "role": "replica"}}, "clear"),
        ({}, "unknown"),
        ({"since": 400}, STALL),
        ({"ready": True, "on": "n1"}, STALL),
        ({"ready": True, "labels": REPLICA | {"cnpg.io/cluster": "another"}}, STALL),
    ],
    ids=str,
)
def test_a_postgres_primary_makes_way_for_a_ready_replica_on_another_node(drain_outcome, replica, expected):
    assert drain_outcome(database(pod(**{"labels": REPLICA} | replica))) == expected


def test_a_single_postgres_instance_is_cured_in_its_cluster_and_not_in_the_budget(one):
    finding = one("pdb_blocks_drain", database(), approve=["*"])
    assert (finding["blocking"], finding["changes"], "spec.enablePDB" in finding["remedy"]) == (True, [], True)


def test_an_operator_is_trusted_to_make_way_only_until_the_drain_has_failed(drain_outcome):
    postgres = database(pod(ready=True, labels=REPLICA))
    assert [drain_outcome(objects) for objects in (longhorn(), postgres)] == [ADVICE, "clear"]
    assert [drain_outcome(objects | NOT_DRAINED) for objects in (longhorn(), postgres)] == [STALL, STALL]


def test_kafka_at_zero_needs_the_drain_cleaner(drain_outcome):
    assert (drain_outcome(kafka() | {"validatingwebhookconfigurations": []}), drain_outcome(kafka())) == (STALL, ADVICE)


@pytest.mark.parametrize(
    ("objects", "plural"),
    [(database(pod(ready=True, labels=REPLICA)), "clusters"), (longhorn(), "instancemanagers"), (kafka(), "kafkas")],
    ids=["postgres", "longhorn", "kafka"],
)
def test_an_operators_labels_count_only_with_a_status_that_the_operator_wrote(drain_outcome, objects, plural):
    (real,) = objects[plural]
    untended = {"metadata": real["metadata"]}
    elsewhere = real | {"metadata": real["metadata"] | {"namespace": "bank"}}
    for found in (ApiError(404, "no such kind"), [], [untended], [elsewhere]):
        assert drain_outcome(objects | {plural: found}) == STALL
    assert drain_outcome(objects | {plural: ApiError(403, "no")}) == "unknown"


def test_a_database_is_trusted_only_for_its_own_primary_and_while_its_operator_runs(drain_outcome):
    replica = pod(ready=True, labels=REPLICA)
    assert [drain_outcome(database(replica, primary="db-2")), drain_outcome(database(replica, running=False))] == [
        STALL,
        STALL,
    ]
    assert drain_outcome(database(replica) | {"mutatingwebhookconfigurations": []}) == ADVICE


AGENT = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "agent", "uid": "uid", "controller": True}
OWNERS = [
    ([AGENT], "clear"),
    ([{"apiVersion": "v1", "kind": "ConfigMap", "name": "a"}, AGENT], "clear"),
    ([AGENT | {"controller": False}], STALL),
    ([AGENT | {"controller": None}, AGENT | {"kind": "ReplicaSet"}], STALL),
    ([AGENT | {"name": "gone"}], STALL),
    ([AGENT | {"apiVersion": "apps.kruise.io/v1alpha1"}], STALL),
]


@pytest.mark.parametrize(("owners", "expected"), OWNERS, ids=str)
def test_a_drain_skips_only_the_pods_that_an_existing_daemon_set_controls(drain_outcome, owners, expected):
    agent, held, ending = {"daemonsets": [item("shop/agent")]}, budget(), pod(on="n1", deleted=4000)
    full = cluster(workers(2), pods("1122", cpu="3"))
    for owned in (*held["pods"], ending, *full["pods"]):
        owned["metadata"]["ownerReferences"] = owners
    assert drain_outcome(held | agent) == expected
    assert drain_outcome({"pods": [ending]} | node() | agent, "pod_terminating") == expected
    assert drain_outcome(full | agent, "drain_stalls") == expected


def test_a_drain_waits_for_a_daemon_sets_pod_that_has_ended(drain_outcome):
    ended = pod(on="n1", deleted=4000, phase="Failed")
    ended["metadata"]["ownerReferences"] = [AGENT]
    assert drain_outcome({"pods": [ended], "daemonsets": [item("shop/agent")]} | node(), "pod_terminating") == STALL


@pytest.mark.parametrize("name", ["default/door-guard", "openshift-gitops/door-guard-pdb", "kube-public/a-guard"])
def test_only_the_releases_own_namespaces_have_guards(drain_outcome, name):
    assert drain_outcome(budget(name)) == STALL


@pytest.mark.parametrize("name", ["rook-ceph-osd", "noobaa-db"])
def test_a_storage_systems_name_does_not_excuse_a_stall(drain_outcome, name):
    host = {"volumes": [{"name": "dev", "hostPath": {"path": "/dev"}}]}
    named, real = (cluster(workers(2), pods("1122", cpu="3", **spec), name=name) for spec in ({}, host))
    assert (drain_outcome(named, "drain_stalls"), drain_outcome(real, "drain_stalls") == STALL) == (STALL, False)


def test_a_machines_label_excuses_only_the_machines_own_pod(drain_outcome):
    def held(name, active):
        found = machine(migratable=True)
        found["virtualmachineinstances"][0]["status"]["activePods"] = {active: "n1"}
        return beside(budget(name, labels={"kubevirt.io/created-by": "uid"})) | found

    assert drain_outcome(held("vms/a", "uid")) == "clear"
    assert [drain_outcome(held("vms/a", "another")), drain_outcome(held("shop/a", "uid"))] == [STALL, STALL]
    full = cluster(workers(2), pods("1122", cpu="3"))
    for labels in (
        full["poddisruptionbudgets"][0]["spec"]["selector"]["matchLabels"],
        *(own["metadata"]["labels"] for own in full["pods"]),
    ):
        labels["kubevirt.io/created-by"] = "uid"
    assert drain_outcome(full, "drain_stalls") == STALL


@pytest.mark.parametrize(
    ("since", "annotations", "expected"),
    [(20, {}, "unknown"), (900, {}, STALL), (900, UPDATING, "unknown"), (4000, UPDATING, STALL)],
)
def test_ceph_is_given_time_to_recover(drain_outcome, since, annotations, expected):
    made = {"creationTimestamp": ago(since)}
    objects = budget("openshift-storage/rook-ceph-osd-zone-b", metadata=made, maxUnavailable=0)
    assert drain_outcome(objects | node(annotations=annotations)) == expected


def test_the_budget_of_a_virtual_machine_is_a_symptom_of_the_machine(one, drain_outcome):
    held = budget("vms/kubevirt-disruption-budget-a", labels={"kubevirt.io/created-by": "uid"})
    held = beside(held)
    assert list(one("pdb_blocks_drain", held | machine())["symptom_of"]) == ["vm_blocks_drain:vms/a"]
    assert drain_outcome(held | machine(strategy="External")) == "clear"


@pytest.mark.parametrize("rule", ["drain_stalls", "pdb_blocks_drain"])
def test_the_part_that_a_gather_has_is_still_judged(canned, rule):
    objects = cluster(workers(2), pods("1122", cpu="3"), maxUnavailable=int(rule == "drain_stalls"))
    gather = canned(nodes=objects.pop("api_nodes"), **objects)
    gather.gap = lambda collection, namespace: "some may be missing" * (collection.endswith("/pods") and not namespace)
    snapshot = reader.fill(Snapshot(Upgrade.from_json(PATH), [rule]), gather)
    assert [found.object for found in decision(RULES[rule], snapshot).findings if found.status == "open"] == [
        "shop/api"
    ]


def test_budgets_that_sit_at_zero_by_design_are_no_blockers(ask, one):
    assert ask("pdb_blocks_drain", PATH, **budget("openshift-etcd/etcd-guard-pdb"))["state"] == "clear"
    assert one("pdb_blocks_drain", budget("shop/etcd-guard-pdb"))["blocking"]
    machine = budget("vms/kubevirt-disruption-budget-a", labels={"kubevirt.io/created-by": "uid"})
    can_move = [item("vms/a", condition("LiveMigratable", True))]
    assert ask("pdb_blocks_drain", PATH, **machine, virtualmachineinstances=can_move)["state"] == "clear"
    for held in (machine, budget("openshift-storage/osd"), budget("openshift-ingress/router")):
        finding = one("pdb_blocks_drain", held, approve=["*"])
        assert (finding["blocking"], finding["changes"], "never relaxed" in finding["remedy"]) == (True, [], True)


@pytest.mark.parametrize(
    ("metadata", "who"),
    [
        ({"ownerReferences": [{"kind": "Postgres", "name": "db"}]}, "The operator of Postgres db"),
        ({"managedFields": [{"manager": "work-agent"}]}, "ACM"),
        ({"labels": {"app.kubernetes.io/instance": "shop", "app.kubernetes.io/managed-by": "Helm"}}, None),
    ],
)
def test_what_would_be_rewritten_is_left_with_a_patch_for_its_source(one, metadata, who):
    finding = one("pdb_blocks_drain", budget(metadata=metadata, maxUnavailable=0), approve=["*"])
    assert bool(finding["changes"]) == (who is None)
    if who:
        assert finding["remedy"].startswith(who)
        assert json.loads(finding["remedy"].rpartition(" ")[2]) == {"spec": {"minAvailable": 0, "maxUnavailable": None}}
