"""Whole clusters' objects, under CRDs that validate them: the lab's own, and Red Hat's where there is a copy."""

import json
import re
from pathlib import Path

import pytest
import yaml

from lab import faults, gates, upstream
from lab.api import ApiError
from lab.control_plane import ControlPlane
from lab.processes import wait_for
from lab.standins import crds
from lab.standins.image_pruner import ImagePruner
from lab.standins.monitoring import WATCHDOG, Monitoring
from plugins.plugin_utils.base.text import now

DATA = Path(__file__).parent / "cluster-data"
pytestmark = pytest.mark.in_process
KINDS = {"cv": crds.CLUSTER_VERSIONS, "co": crds.CLUSTER_OPERATORS, "mcp": crds.POOLS, "node": "/api/v1/nodes"}
CUSTOM = (
    crds.CLUSTER_VERSIONS,
    crds.CLUSTER_OPERATORS,
    crds.POOLS,
    crds.PRUNERS,
    crds.NODE_CONFIGS,
    crds.CLOUD_CREDENTIALS,
    crds.REQUEST_COUNTS,
)


def load(path):
    loader = type("Loader", (yaml.CSafeLoader,), {})
    loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    return yaml.load(path.read_text(), loader)


def just_now(status):
    """An update that has been under way ever since its dump was taken would be stuck."""
    return json.loads(re.sub(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", now(), json.dumps(status)))


class Own:
    dumps = {
        "healthy": ("healthy", {}),
        "paused": ("paused-workers", {"pool_paused": ["worker"]}),
        "risky": ("not-recommended", {"admin_ack": ["admin-gates"], "known_risk": ["4.16.10"]}),
        "degraded": (
            "degraded",
            {
                "operator_degraded": ["console", "etcd", "kube-apiserver"],
                "operator_not_upgradeable": ["console", "machine-config"],
            },
        ),
    }

    def install(self, plane):
        crds.install(plane, *CUSTOM, specs=load(DATA / "schemas.yml"))

    def objects(self, dump, suffix):
        collection = KINDS[suffix]
        head = {"apiVersion": "/".join(collection.split("/")[2:-1]), "kind": crds.KINDS.get(collection, "Node")}
        layers = (load(DATA / f"{name}.yml").get(collection.rpartition("/")[2], ()) for name in ("healthy", dump))
        return {item["metadata"]["name"]: head | item for layer in layers for item in layer}.values()


class RedHats:
    dumps = {
        # Its channel ends before the next minor release, which is advice.
        "healthy": ("not-upgrading", {"target_not_offered": ["4.15"]}),
        "paused": ("4.14.1-paused-worker-pool", {"pool_paused": ["worker"]}),
        "risky": ("4.12.16-longest-not-recommended", {"admin_ack": ["admin-gates"], "known_risk": ["4.13.50"]}),
        "degraded": (
            "4.14.1-degraded",
            {
                # Three more operators blame the same node as etcd, and are listed under it.
                "operator_degraded": ["etcd", "control-plane-machine-set"],
                "operator_not_upgradeable": ["control-plane-machine-set", "machine-config"],
            },
        ),
    }

    def install(self, plane):
        for path in (upstream.DIRECTORY / "crds").iterdir():
            plane.api.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", load(path))
        for collection in CUSTOM:
            wait_for(lambda path=collection: plane.api.find(path), collection)
        # These clusters have the monitoring operator, so their alerts must be readable.
        Monitoring(plane).expose([WATCHDOG])

    def objects(self, dump, suffix):
        path = upstream.DIRECTORY / "cluster-dumps" / f"{dump}-{suffix}.yaml"
        return (listed := load(path)).get("items", [listed]) if path.exists() else []


@pytest.fixture(scope="module", params=[Own, pytest.param(RedHats, marks=upstream.needed)])
def source(request):
    return request.param()


@pytest.fixture(scope="module")
def plane(source, tmp_path_factory):
    plane = ControlPlane(tmp_path_factory.mktemp("strict-crds")).start("1.34")
    source.install(plane)
    yield plane
    plane.stop()


@pytest.fixture
def fill(api, source):
    """Returns the objects that each rule should find."""

    def with_dump(state):
        dump, expected = source.dumps[state]
        faults.forget_records(api)
        for suffix, collection in KINDS.items():
            api.request("DELETE", collection)
            for item in source.objects(dump, suffix):
                metadata = {key: item["metadata"].get(key) for key in ("name", "labels", "annotations")}
                made = api.create(collection, {**item, "metadata": metadata})
                if "observedGeneration" in item["status"]:
                    item["status"]["observedGeneration"] = 1
                status = just_now(item["status"]) if state == "paused" else item["status"]
                api.put(f"{collection}/{metadata['name']}/status", {**made, "status": status})
        return expected

    return with_dump


@pytest.mark.parametrize(
    ("state", "verdict"), [("healthy", "ready"), ("paused", "ready"), ("risky", "blocked"), ("degraded", "blocked")]
)
def test_a_clusters_dump_gives_its_known_faults(fill, play, state, verdict):
    expected = fill(state)
    run = play("assess")
    assert {rule: list(run.findings(rule)) for rule in {f["rule"] for f in run.cluster["findings"]}} == expected
    assert run.cluster["verdict"] == verdict


def test_the_crds_refuse_a_wrong_value_and_drop_an_unknown_field(api, fill):
    fill("healthy")
    with pytest.raises(ApiError, match="must be of type boolean"):
        api.patch(gates.MASTERS, {"spec": {"paused": "false"}})
    assert "pause" not in api.patch(gates.MASTERS, {"spec": {"pause": True}})["spec"]


def test_the_crds_accept_every_patch_and_its_undoing(api, fill, play):
    fill("healthy")
    gates.overrides(api)
    gates.manual_credentials(api)
    # The operator that checks them, before it has noticed the mode.
    crds.replace(api, crds.CLUSTER_OPERATORS, "cloud-credential", spec={})
    available = {"status": {"conditions": [gates.condition("Available", True)]}}
    api.patch(f"{crds.CLUSTER_OPERATORS}/cloud-credential/status", available)
    api.patch(f"{crds.POOLS}/master", {"spec": {"paused": True}})
    api.patch(f"{crds.POOLS}/master/status", {"status": {"observedGeneration": 2}})
    rules = ["cloud_credentials", "cluster_version_overrides", "pool_paused"]
    paths = [gates.VERSION, gates.CREDENTIALS, f"{crds.POOLS}/master"]
    before = [api.get(path)["spec"] for path in paths]
    approved = "*,cloud_credentials:4.15,cloud_credentials:4.16"  # The two sets of data differ in their release.
    run = play("remediate", remediation_approve=approved, remediation_skip="target_not_offered")
    assert {finding["rule"]: finding["status"] for finding in run.cluster["findings"]} == dict.fromkeys(rules, "fixed")
    assert (play("restore", remediation_only=rules).code, [api.get(path)["spec"] for path in paths]) == (0, before)


def test_the_crd_accepts_cgroup_v2(api, fill, play):
    """Today's schema no longer has v1. On 4.13 no setting means v1."""
    fill("healthy")
    crds.replace(api, crds.NODE_CONFIGS, "cluster", spec={})
    versions = {"remediation_cluster_version": "4.13.9", "remediation_target_version": "4.19"}
    run = play("remediate", remediation_approve="*", remediation_only="cgroup_v1", **versions)
    assert (run.statuses("cgroup_v1"), api.get(gates.NODE_CONFIG)["spec"]) == (
        {"cluster": "fixed"},
        {"cgroupMode": "v2"},
    )


def test_the_crd_accepts_the_pruners_setting(plane, api, fill, play, request):
    fill("healthy")
    gates.failed_pruner(api)
    gates.invalid_references(plane)
    request.addfinalizer(ImagePruner(api).stop)
    run = play("remediate", remediation_approve="*", remediation_only="image_pruner")
    assert run.statuses("image_pruner") == {"cluster": "fixed"}
    assert api.get(f"{crds.PRUNERS}/cluster")["spec"]["ignoreInvalidImageReferences"] is True
