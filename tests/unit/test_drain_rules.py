"""Budgets that pass or that their operator lifts, virtual machines, and webhooks that pick their objects."""

import pytest

from lab.cases import troubles
from lab.cases.objects import ADVICE, MACHINE, PATH, STALL, item, node
from lab.cases.workloads import budget, machine, webhook
from lab.gates import condition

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


def short_of_one(*pods, **spec):
    objects = beside(budget(**spec), *pods)
    objects["poddisruptionbudgets"][0]["status"]["expectedPods"] = 2
    return objects


@pytest.fixture
def outcome(ask):
    def of(objects, rule="pdb_blocks_drain"):
        findings = ask(rule, PATH, {"remediation_approve": ["*"]}, **objects)["findings"]
        if not findings:
            return "clear"
        (found,) = findings
        if found["status"] == "unknown" or found["effect"] == ADVICE:
            assert (found["changes"], found["proposed"]) == ([], [])
        return "unknown" if found["status"] == "unknown" else found["effect"]

    return of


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
def test_a_shortfall_blocks_only_once_it_has_lasted(outcome, pods, expected):
    assert outcome(short_of_one(*(pod(**fields) for fields in pods))) == expected


@pytest.mark.parametrize(("since", "expected"), [(20, "unknown"), (400, STALL)])
def test_a_pod_that_is_not_made_yet_goes_by_the_budgets_own_time(outcome, since, expected):
    objects = short_of_one(maxUnavailable=1)
    at_zero = condition("DisruptionAllowed", False) | {"lastTransitionTime": ago(since)}
    objects["poddisruptionbudgets"][0]["status"]["conditions"] = [at_zero]
    assert outcome(objects) == expected


@pytest.mark.parametrize(("on", "since", "expected"), [("", 900, "unknown"), ("", 4000, STALL), ("n2", 900, STALL)])
def test_a_pod_may_wait_longer_for_a_node_that_is_being_updated(outcome, on, since, expected):
    assert outcome(short_of_one(pod(phase="Pending", on=on, since=since)) | node(annotations=UPDATING)) == expected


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
def test_a_postgres_primary_makes_way_for_a_ready_replica_on_another_node(outcome, replica, expected):
    assert outcome(beside(budget(labels=PRIMARY), pod(**{"labels": REPLICA} | replica))) == expected


def test_a_single_postgres_instance_is_cured_in_its_cluster_and_not_in_the_budget(one):
    finding = one("pdb_blocks_drain", budget(labels=PRIMARY), approve=["*"])
    assert (finding["blocking"], finding["changes"], "spec.enablePDB" in finding["remedy"]) == (True, [], True)


def test_an_operator_is_trusted_to_make_way_only_until_the_drain_has_failed(outcome):
    longhorn = beside(budget("longhorn-system/manager", labels={"longhorn.io/component": "instance-manager"}))
    postgres = beside(budget(labels=PRIMARY), pod(ready=True, labels=REPLICA))
    assert [outcome(objects) for objects in (longhorn, postgres)] == [ADVICE, "clear"]
    assert [outcome(objects | NOT_DRAINED) for objects in (longhorn, postgres)] == [STALL, STALL]


def test_kafka_at_zero_needs_the_drain_cleaner(outcome):
    kafka = budget(labels={"strimzi.io/cluster": "a", "strimzi.io/name": "a-kafka"}, maxUnavailable=0)
    cleaner = item("cleaner", webhooks=[{"name": "strimzi-drain-cleaner.strimzi.io"}])
    assert (outcome(kafka), outcome(kafka | {"validatingwebhookconfigurations": [cleaner]})) == (STALL, ADVICE)


@pytest.mark.parametrize(
    ("since", "annotations", "expected"),
    [(20, {}, "unknown"), (900, {}, STALL), (900, UPDATING, "unknown"), (4000, UPDATING, STALL)],
)
def test_ceph_is_given_time_to_recover(outcome, since, annotations, expected):
    made = {"creationTimestamp": ago(since)}
    objects = budget("openshift-storage/rook-ceph-osd-zone-b", metadata=made, maxUnavailable=0)
    assert outcome(objects | node(annotations=annotations)) == expected


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (machine(), STALL),
        (machine(strategy="None"), "clear"),
        (machine(strategy=None), "clear"),
        (machine(strategy="LiveMigrateIfPossible"), "clear"),
        (machine(strategy="External"), ADVICE),
        (machine(strategy="External", migratable=True), ADVICE),
        (machine(phase="Succeeded"), "clear"),
        (machine() | node(annotations={f"{MACHINE}/controlPlaneTopology": "SingleReplica"}), "clear"),
    ],
)
def test_a_virtual_machine_is_judged_by_its_strategy_without_any_budget(outcome, objects, expected):
    assert outcome(objects, "vm_blocks_drain") == expected


def test_the_budget_of_a_virtual_machine_is_a_symptom_of_the_machine(one, outcome):
    held = budget("vms/kubevirt-disruption-budget-a", labels={"kubevirt.io/created-by": "uid"})
    assert list(one("pdb_blocks_drain", held | machine())["symptom_of"]) == ["vm_blocks_drain:vms/a"]
    assert outcome(held | machine(strategy="External")) == "clear"


OPT_IN = {"matchLabels": {"inject": "yes"}}
OPT_OUT = {"matchExpressions": [{"key": "inject", "operator": "NotIn", "values": ["no"]}]}


@pytest.mark.parametrize(
    ("hook", "labelled", "expected"),
    [
        ({"objectSelector": OPT_IN}, None, ADVICE),
        ({"objectSelector": OPT_IN}, "Running", STALL),
        ({"objectSelector": OPT_IN}, "Succeeded", ADVICE),
        ({"objectSelector": OPT_IN, "resources": ["pods/eviction"]}, "Running", ADVICE),
        ({"objectSelector": OPT_IN, "namespaceSelector": {"matchLabels": {"a": "b"}}}, "Running", ADVICE),
        ({"objectSelector": OPT_IN, "resources": ["*"]}, None, ADVICE),
        ({"objectSelector": OPT_OUT}, None, STALL),
    ],
    ids=str,
)
def test_a_dead_hook_stalls_only_if_it_selects_an_object(one, hook, labelled, expected):
    pods = [pod(labels={"inject": "yes"}, phase=labelled)] if labelled else [pod()]
    finding = one("webhook_unreachable", webhook(**hook) | {"pods": pods})
    assert (finding["status"], finding["effect"]) == ("open", expected)


def test_match_conditions_leave_a_dead_hook_to_the_administrator(one):
    conditions = [{"name": "not-platform", "expression": "request.namespace != 'shop'"}]
    finding = one("webhook_unreachable", webhook(matchConditions=conditions))
    assert (finding["status"], finding["waivable"], finding["changes"]) == ("unknown", True, [])
    assert "not-platform" in finding["evidence"][0]
    harmless = one("webhook_unreachable", webhook(matchConditions=conditions, resources=["widgets"], group="a.io"))
    assert (harmless["status"], harmless["effect"]) == ("open", ADVICE)


@pytest.mark.parametrize(("since", "expected"), [(20, "unknown"), (400, STALL)])
def test_a_hook_whose_pod_is_starting_is_given_time(outcome, since, expected):
    objects, server = webhook(), pod(since=since)
    objects["services"][0]["spec"]["selector"] = server["metadata"]["labels"]
    server["metadata"]["namespace"] = "policy"
    assert outcome(objects | {"pods": [server]}, "webhook_unreachable") == expected
