"""OpenShift's real CRDs on the real server, filled with dumps of real clusters."""

import pytest
import yaml

from lab import faults, gates, upstream
from lab.control_plane import ControlPlane
from lab.processes import wait_for
from lab.standins import crds
from lab.standins.image_pruner import ImagePruner

pytestmark = upstream.needed
KINDS = {"cv": crds.CLUSTER_VERSIONS, "co": crds.CLUSTER_OPERATORS, "mcp": crds.POOLS, "node": "/api/v1/nodes"}


def load(path):
    text = path.read_text()
    loader = type("Loader", (yaml.CSafeLoader,), {})
    loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    return yaml.load(text, loader)


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = ControlPlane(tmp_path_factory.mktemp("real-crds")).start("1.34")
    for path in (upstream.DIRECTORY / "crds").iterdir():
        plane.api.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", load(path))
    for collection in (*KINDS.values(), crds.PRUNERS, crds.NODE_CONFIGS, crds.CLOUD_CREDENTIALS):
        wait_for(lambda path=collection: plane.api.find(path), collection)
    yield plane
    plane.stop()


def fill(api, dump):
    faults.forget_records(api)
    for suffix, collection in KINDS.items():
        api.request("DELETE", collection)
        if (path := upstream.DIRECTORY / "cluster-dumps" / f"{dump}-{suffix}.yaml").exists():
            for item in (listed := load(path)).get("items", [listed]):
                metadata = {key: item["metadata"].get(key) for key in ("name", "labels", "annotations")}
                made = api.create(collection, {**item, "metadata": metadata})
                if "observedGeneration" in item["status"]:
                    item["status"]["observedGeneration"] = 1
                api.put(f"{collection}/{metadata['name']}/status", {**made, "status": item["status"]})


@pytest.mark.parametrize(
    ("dump", "verdict", "expected"),
    [
        ("not-upgrading", "ready", {}),
        ("4.14.1-paused-worker-pool", "ready", {"pool_paused": ["worker"]}),
        ("4.12.16-longest-not-recommended", "blocked", {"admin_ack": ["admin-gates"], "known_risk": ["4.13.50"]}),
        (
            "4.14.1-degraded",
            "blocked",
            {
                "operator_degraded": [
                    "control-plane-machine-set",
                    "etcd",
                    "kube-apiserver",
                    "kube-controller-manager",
                    "kube-scheduler",
                ],
                "operator_not_upgradeable": ["control-plane-machine-set", "machine-config"],
            },
        ),
    ],
)
def test_a_real_clusters_dump_gives_its_known_faults(api, play, dump, verdict, expected):
    fill(api, dump)
    run = play("assess")
    assert {rule: list(run.findings(rule)) for rule in {f["rule"] for f in run.cluster["findings"]}} == expected
    assert run.cluster["verdict"] == verdict


def test_the_real_crds_accept_every_patch_and_its_undoing(api, play):
    fill(api, "not-upgrading")
    gates.overrides(api)
    gates.manual_credentials(api)
    api.patch(f"{crds.POOLS}/master", {"spec": {"paused": True}})
    api.patch(f"{crds.POOLS}/master/status", {"status": {"observedGeneration": 2}})
    rules = ["cloud_credentials", "cluster_version_overrides", "pool_paused"]
    paths = [gates.VERSION, gates.CREDENTIALS, f"{crds.POOLS}/master"]
    before = [api.get(path)["spec"] for path in paths]
    run = play("remediate", remediation_approve="*")
    assert {finding["rule"]: finding["status"] for finding in run.cluster["findings"]} == dict.fromkeys(rules, "fixed")
    assert (play("restore", remediation_only=rules).code, [api.get(path)["spec"] for path in paths]) == (0, before)


def test_the_real_crd_accepts_cgroup_v2(api, play):
    """Today's schema no longer has v1. On 4.13 no setting means v1."""
    fill(api, "not-upgrading")
    crds.replace(api, crds.NODE_CONFIGS, "cluster", spec={})
    versions = {"remediation_cluster_version": "4.13.9", "remediation_target_version": "4.19"}
    run = play("remediate", remediation_approve="*", remediation_only="cgroup_v1", **versions)
    assert (run.statuses("cgroup_v1"), api.get(gates.NODE_CONFIG)["spec"]) == (
        {"cluster": "fixed"},
        {"cgroupMode": "v2"},
    )


def test_the_real_crd_accepts_the_pruners_setting(plane, api, play, request):
    fill(api, "not-upgrading")
    gates.failed_pruner(api)
    gates.invalid_references(plane)
    request.addfinalizer(ImagePruner(api).stop)
    run = play("remediate", remediation_approve="*", remediation_only="image_pruner")
    assert run.statuses("image_pruner") == {"cluster": "fixed"}
    assert api.get(f"{crds.PRUNERS}/cluster")["spec"]["ignoreInvalidImageReferences"] is True
