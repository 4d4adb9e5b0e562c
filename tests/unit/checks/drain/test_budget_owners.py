"""A budget that an operator writes is cured in that operator's own object."""

from copy import deepcopy

import pytest

from lab.cases.objects import ADVICE, STALL, item, node
from lab.cases.rehearsal import cluster, pods, workers
from lab.cases.workloads import budget, webhook
from plugins.plugin_utils.base.errors import ApiError

EDB, HYPERSHIFT = "postgresql.k8s.enterprisedb.io", "hypershift.openshift.io"
CRUNCHY, STRIMZI = "postgres-operator.crunchydata.com", "kafka.strimzi.io"
SPILO = {"application": "spilo", "cluster-name": "db"}


def owned(objects, group, kind):
    reference = {"apiVersion": f"{group}/v1", "kind": kind, "name": "db", "controller": True}
    objects["poddisruptionbudgets"][0]["metadata"]["ownerReferences"] = [reference]
    for pod in objects["pods"]:
        pod["spec"].setdefault("nodeName", "n1")
    return objects


def database(labels, role, primary, replicas):
    objects = budget(labels=labels | {role: primary})
    objects["pods"][0]["spec"]["nodeName"] = "n1"
    replica = deepcopy(objects["pods"][0])
    replica["metadata"] |= {"name": "db-2", "labels": labels | {role: "replica"}}
    replica["spec"]["nodeName"] = "n2"
    return objects | {"pods": [*objects["pods"], *[replica] * replicas]}


def edb(replicas):
    objects = database({"k8s.enterprisedb.io/cluster": "db"}, "k8s.enterprisedb.io/instanceRole", "primary", replicas)
    tended = {f"clusters.{EDB}": [item("shop/db", status={"currentPrimary": "db-1"})]}
    return objects | tended | webhook(True, ["clusters"], EDB)


def zalando(replicas):
    return database(SPILO, "spilo-role", "master", replicas) | {"postgresqls": [item("shop/db")]}


@pytest.mark.parametrize(
    ("name", "group", "kind", "settings"),
    [
        ("db-primary", "postgresql.cnpg.io", "Cluster", ["spec.instances", "spec.enablePDB", "for the update only"]),
        ("db-primary", EDB, "Cluster", ["spec.instances", "spec.enablePDB", "nodeMaintenanceWindow"]),
        ("db-set-a", CRUNCHY, "PostgresCluster", ["spec.instances", "set it back"]),
        ("db-pgbouncer", CRUNCHY, "PostgresCluster", ["spec.proxy.pgBouncer", "set it back"]),
        ("postgres-db-pdb", "acid.zalan.do", "postgresql", ["numberOfInstances", "every database", "set it back"]),
        ("db-es-default", "elasticsearch.k8s.elastic.co", "Elasticsearch", ["green", "Budget to {}", "set it back"]),
        ("db-kafka", STRIMZI, "Kafka", ["spec.kafka.template.podDisruptionBudget.maxUnavailable", "Drain Cleaner"]),
        ("db-zookeeper", STRIMZI, "Kafka", ["spec.zookeeper.template"]),
        ("db-connect", STRIMZI, "KafkaConnect", ["spec.template.podDisruptionBudget"]),
        ("etcd", HYPERSHIFT, "HostedControlPlane", ["HighlyAvailable", "once it is cordoned", "API is down"]),
    ],
)
def test_a_known_owner_gets_the_cure_in_its_own_settings(one, name, group, kind, settings):
    finding = one("pdb_blocks_drain", owned(budget(f"shop/{name}"), group, kind), approve=["*"])
    assert (finding["blocking"], finding["changes"], finding["proposed"]) == (True, [], [])
    assert [words for words in (f"{kind} db", *settings) if words not in finding["remedy"]] == []


@pytest.mark.parametrize(("group", "kind"), [("acme.example.com", "Cluster"), (STRIMZI, "Kafka")])
def test_an_unknown_owner_or_budget_is_named_with_no_guess_at_a_field(one, group, kind):
    finding = one("pdb_blocks_drain", owned(budget("shop/db-exporter"), group, kind), approve=["*"])
    assert (finding["changes"], finding["commands"]) == ([], [])
    assert (f"{kind} db" in finding["remedy"], group in finding["remedy"]) == (True, True)
    assert [word for word in ("spec", "Available") if word in finding["remedy"]] == []


def test_a_temporary_switch_comes_with_the_command_that_takes_it_back(one):
    patch = ["oc", "patch", f"clusters.{EDB}", "db", "-n", "shop", "--type=merge", "-p"]
    assert [command["arguments"] for command in one("pdb_blocks_drain", edb(0))["commands"]] == [
        [*patch, '{"spec":{"enablePDB":false}}'],
        [*patch, '{"spec":{"enablePDB":true}}'],
    ]


def test_a_hosted_control_planes_pods_are_deleted_only_from_a_cordoned_node(one):
    def commands(cordoned):
        objects = owned(budget(), HYPERSHIFT, "HostedControlPlane") | node(cordoned=cordoned)
        return [" ".join(command["arguments"]) for command in one("pdb_blocks_drain", objects)["commands"]]

    but_machines = "oc delete pods -n shop --field-selector=spec.nodeName=n1 --selector=!kubevirt.io"
    assert (commands(False), commands(True)) == ([], [but_machines])


def test_a_sound_budget_is_not_taken_away_from_pods_that_fit_nowhere(one):
    objects = owned(cluster(workers(2), pods("1122", cpu="3")), HYPERSHIFT, "HostedControlPlane")
    finding = one("drain_stalls", objects, approve=["*"])
    assert (finding["changes"], finding["commands"]) == ([], [])
    assert finding["remedy"].endswith("HostedControlPlane db, and would undo an edit of the budget.")


def test_a_primary_with_a_ready_replica_is_switched_over(drain_outcome):
    assert list(map(drain_outcome, (edb(1), edb(0), zalando(1), zalando(0)))) == ["clear", STALL, ADVICE, STALL]


def test_zalandos_budget_is_known_without_an_owner_reference_and_is_trusted_only_with_its_object(one):
    finding = one("pdb_blocks_drain", zalando(1) | {"postgresqls": []}, approve=["*"])
    assert (finding["blocking"], finding["changes"], "numberOfInstances" in finding["remedy"]) == (True, [], True)


def test_a_lone_primary_blocks_even_for_a_role_that_may_not_read_its_cluster(drain_outcome):
    refused = {f"clusters.{EDB}": ApiError(403, "no")}
    assert (drain_outcome(edb(0) | refused), drain_outcome(edb(1) | refused)) == (STALL, "unknown")
