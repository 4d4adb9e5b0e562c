"""Insights archives: as users hand them over, what counts as whole, and hostile ones. All are made up."""

import io
import json
import shutil
import tarfile

import pytest

from lab.gathers import (
    LONG_AGO,
    VERSION,
    WATCHDOG,
    assessed,
    default_gather,
    gathers_json,
    insights_archive,
    named,
    write,
)
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.access.offline.opening import opened
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.declared.definition import Query
from plugins.plugin_utils.declared.matcher import resource_of
from plugins.plugin_utils.read import identity, reader

OLDER, NEWER = "insights-2026-03-01-100000.tar.gz", "insights-2026-03-01-120000.tar.gz"
TOO_LARGE = "record config/node/b.json(size=9) exceeds the archive size limit 25165824 and will not be included"
NOT_READY = {"conditions": [{"type": "Ready", "status": "False", "lastTransitionTime": LONG_AGO}]}
SETTINGS = "config/clusteroperator/operator.openshift.io"


@pytest.fixture
def assess(tmp_path):
    def assess(rules, changes=()):
        return assessed(write(tmp_path, insights_archive() | dict(changes)), rules.split()).clusters[0]

    return assess


def packed(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            (entry := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path


def test_a_healthy_archive_has_no_blocker_and_is_not_ready(assess):
    cluster = assess("")
    assert (cluster.blockers, cluster.verdict, cluster.coverage.platform.unchecked != []) == ([], "unknown", True)
    whole = ("node_not_ready", "operator_degraded", "alert_firing", "pool_paused", "machineset_labels")
    partial = ("pdb_blocks_drain", "pod_terminating", "etcd_unhealthy", "admin_ack", "csr_pending", "bootstrap_marker")
    assert [cluster.rules[rule] for rule in (*whole, *partial)] == ["clear"] * len(whole) + ["unknown"] * len(partial)


POOL = named("own", spec={"nodeSelector": {"matchLabels": {"lab.invalid/kind": "gpu"}}})


@pytest.mark.parametrize(
    "flaw",
    [
        gathers_json(nodes={"errors": [TOO_LARGE]}),
        gathers_json(nodes={"panic": "nil pointer"}),
        gathers_json(nodes={"records_count": 2}),
        gathers_json(nodes=None),
        {"insights-operator/gathers.json": None},
        {"insights-operator/gathers.json": '{"status_reports": [{"na'},
        {"insights-operator/gathers.json": {"status_reports": [7]}},
        {"config/machineconfigpools/own.json": POOL},
    ],
)
def test_a_partial_list_proves_a_fault_and_clears_nothing(assess, flaw):
    assert assess("node_not_ready", flaw).rules["node_not_ready"] == "unknown"
    cluster = assess("node_not_ready", flaw | {"config/node/worker-0.json": named("worker-0", status=NOT_READY)})
    assert [finding.object for finding in cluster.blockers] == ["worker-0"]


@pytest.mark.parametrize("name", ["alerts", "silenced_alerts"])
def test_alerts_block_also_when_silenced(assess, name):
    critical = {"labels": {"alertname": "KubeAPIDown", "severity": "critical"}, "startsAt": LONG_AGO}
    cluster = assess("alert_firing", {f"config/{name}.json": [WATCHDOG, critical]})
    assert [finding.object for finding in cluster.blockers] == ["KubeAPIDown"]


@pytest.mark.parametrize(
    "flaw", [gathers_json(active_alerts={"errors": ["alert limit 1000 was exceeded!"]}), {"config/alerts.json": None}]
)
def test_some_alerts_do_not_pass_for_all(assess, flaw):
    assert assess("alert_firing", flaw).rules["alert_firing"] == "unknown"


def test_a_budget_without_its_pods_is_named_and_is_no_blocker(assess):
    status = {"expectedPods": 1, "currentHealthy": 1, "desiredHealthy": 1}
    files = {
        f"config/pdbs/openshift-logging/{name}.json": named(
            name,
            "openshift-logging",
            spec={"minAvailable": 1, "selector": {}},
            status=status | {"disruptionsAllowed": n},
        )
        for n, name in enumerate(("strict", "loose"))
    }
    cluster = assess("pdb_blocks_drain", files)
    assert ([finding.object for finding in cluster.doubts], cluster.blockers) == (["openshift-logging/strict"], [])


def test_a_spec_proves_a_fault_though_other_operators_are_missing(assess):
    unmanaged = {"kind": "Storage", "name": "cluster", "spec": {"managementState": "Unmanaged"}}
    cluster = assess("operator_unmanaged", {f"{SETTINGS}/storage/cluster.json": unmanaged})
    assert [finding.object for finding in cluster.blockers] == ["storage"]


PEM = "-----BEGIN CERTIFICATE-----\nANONYMIZED\n-----END CERTIFICATE-----\n"
TRUSTING = {"config/proxy.json": named("cluster", spec={"trustedCA": {"name": "own"}})}
HOOK = {
    "name": "a.lab.invalid",
    "failurePolicy": "Fail",
    "clientConfig": {"service": {"namespace": "shop", "name": "a"}},
    "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}],
}
WEBHOOK = {"config/validatingwebhookconfigurations/a.json": named("a", webhooks=[HOOK])}
MANUAL = {"kind": "CloudCredential", "name": "cluster", "spec": {"credentialsMode": "Manual"}}


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("trusted_ca", TRUSTING),
        ("trusted_ca", TRUSTING | {"config/configmaps/openshift-config/own/ca-bundle.crt": PEM}),
        ("cloud_credentials", {f"{SETTINGS}/cloudcredential/cluster.json": MANUAL}),
        ("webhook_unreachable", WEBHOOK),
        ("webhook_covers_platform", WEBHOOK),
        ("monitoring_config", {}),
        ("node_not_ready", {"config/node/b.json": '{"metadata": {"na'}),
        ("node_not_ready", {"config/node/b.json": "[" * 100_000}),
    ],
)
def test_what_the_operator_left_out_is_neither_a_fault_nor_clear(assess, rule, files):
    cluster = assess(rule, files)
    assert (cluster.rules[rule], cluster.blockers) == ("unknown", [])


def test_the_monitorings_configuration_is_judged_or_known_to_be_absent(assess):
    absent = gathers_json(config_maps={"errors": ['configmaps "cluster-monitoring-config" not found']})
    assert assess("monitoring_config", absent).rules["monitoring_config"] == "clear"
    misspelt = {"config/configmaps/openshift-monitoring/cluster-monitoring-config/config.json": {"prometheusK9s": {}}}
    assert assess("monitoring_config", misspelt).rules["monitoring_config"] == "found"


def test_a_pending_request_is_found_in_its_anonymised_form(assess):
    request = {"ObjectMeta": named("csr-a")["metadata"], "Spec": {"Username": "system:node:a"}, "Status": {}}
    cluster = assess("csr_pending", {"config/certificatesigningrequests/csr-a.json": request})
    assert [finding.object for finding in cluster.findings if finding.status == "open"] == ["csr-a"]


def test_an_own_rule_is_not_given_masked_fields(tmp_path):
    api, upgrade = GatherApi(write(tmp_path, insights_archive())), Upgrade.from_json(["4.18.9", "4.19"])
    kinds = {"nodes": "v1", "clusteroperators": "config.openshift.io/v1"}
    queries = (Query(api_version=version, resource=plural) for plural, version in kinds.items())
    assert [bool(reader.read(api, resource_of(query, upgrade, True)).error) for query in queries] == [True, False]


def test_an_obfuscated_archive_has_valid_names_and_says_so(assess, tmp_path):
    name = "a.<CLUSTER_BASE_DOMAIN>"
    cluster = assess("node_not_ready", {f"config/node/{name}.json": named(name, status=NOT_READY)} | gathers_json(True))
    assert [finding.object for finding in cluster.blockers] == ["a.base-domain.invalid"]
    assert "obfuscated" in opened(str(tmp_path), tmp_path / "scratch", 1).remarks[0]
    assert identity.own_name(GatherApi(tmp_path), "", "", "0b1c5e52-6c0e") == "0b1c5e52"


def read(path, megabytes=10):
    directory, remarks = opened(str(path), path.parent / "scratch", megabytes)
    api = GatherApi(directory)
    assert api.gap("/api/v1/nodes") == ""
    return api.gather.time, " ".join(remarks)


def test_the_time_is_in_the_name_or_else_in_the_data(tmp_path):
    assert read(packed(tmp_path / "a" / NEWER, insights_archive())) == ("2026-03-01T12:00:00Z", "")
    nested = {f"./case/{name}": content for name, content in insights_archive().items()}
    assert read(packed(tmp_path / "b" / "upload.gz", nested)) == ("2026-03-01T11:58:00Z", "")


@pytest.mark.parametrize("form", ["", "zip", "gztar"])
def test_the_newest_of_the_operators_directory_is_read(tmp_path, form):
    for name in (NEWER, OLDER):
        packed(tmp_path / "copy/insights-operator" / name, insights_archive())
    path = tmp_path / (shutil.make_archive(tmp_path / "case", form, tmp_path / "copy") if form else "copy")
    assert read(path) == ("2026-03-01T12:00:00Z", f"Of 2 Insights archives, insights-operator/{NEWER} was read.")


def test_an_archive_that_was_copied_while_it_was_written_is_passed_over_and_named(tmp_path):
    whole = packed(tmp_path / "copy" / OLDER, insights_archive()).read_bytes()
    (tmp_path / "copy" / NEWER).write_bytes(whole[: len(whole) // 2])
    time, remarks = read(tmp_path / "copy")
    assert (time, f"The newer archive {NEWER}" in remarks) == ("2026-03-01T10:00:00Z", True)


def test_a_must_gather_is_read_and_not_the_archives_in_it(tmp_path):
    packed(write(tmp_path, default_gather()) / "insights-data" / NEWER, insights_archive())
    assert opened(str(tmp_path), tmp_path / "scratch", 1) == (tmp_path, [])


@pytest.mark.parametrize(
    ("other", "told"),
    [
        ({"config/version.json": VERSION | {"spec": {"clusterID": "another"}}}, "several clusters"),
        ({"config/../../../a.json": {}}, "leads outside"),
        ({"config/a.json": b" " * 11_000_000}, "more than 10 MB"),
        ({f"config/{number}.json": b"" for number in range(300)}, "more than 10 MB"),
    ],
)
def test_a_foreign_or_hostile_archive_is_refused(tmp_path, other, told):
    packed(tmp_path / "copy" / OLDER, insights_archive())
    packed(tmp_path / "copy" / NEWER, insights_archive() | other)
    with pytest.raises(ValueError, match=told):
        read(tmp_path / "copy")
    assert not (tmp_path / "scratch").exists()


def test_secrets_are_not_unpacked(tmp_path):
    read(packed(tmp_path / NEWER, insights_archive() | {"config/secrets/openshift-config/support/data.json": {}}))
    assert not list(tmp_path.rglob("data.json"))
