"""What the tests of a driven update share. A module takes the fixtures by naming them in its `__all__`."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from . import faults
from .updating.cluster import PATCH, UpdatingCluster

RELEASE = "4.21"
PLAYBOOK = "upgrade_control_plane"
APPROVED = "pdb_blocks_drain:shop/db,machine_health_check:*"
LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/ocp-upgrade-remediation"
DONE = "Completed"
BYSTANDERS = (
    "api_service_unavailable,bootstrap_marker,cert_rotation_override,cluster_role,csr_pending,custom_scc,"
    "daemonset_pods,hosted_update_refused,hosted_update_stuck,image_policy_conflict,image_pruner,kernel_module,"
    "monitoring_config,monitoring_prometheus_adapter,monitoring_reserved_label,node_health_check,node_pool_skew,"
    "node_pool_stuck,oauth_certificate,olm_bundle_unpack,olm_catalog_pinned,olm_stuck,operator_unmanaged,"
    "platform_quota,registry_policy,removed_api,scc_granted_to_all,stored_version,trusted_ca,unsupported_overrides,"
    "virtualization_jsonpatch,vm_blocks_drain,vm_machine_type,vm_migration_quota,vm_workload_updates"
)
"""Rules about what the stand-ins of an update never touch. They make half of the requests of each assessment."""


@pytest.fixture(scope="module")
def running(planes):
    return UpdatingCluster(planes(RELEASE))


@pytest.fixture
def plane(running):
    yield running.plane
    running.stop()


@pytest.fixture
def cluster(running, plane):
    return running.build()


@pytest.fixture
def update(play):
    def run(*options, to=PATCH, **variables):
        usual = {"remediation_approve": APPROVED, "remediation_backup_taken": "true", "remediation_route": to}
        usual |= {"remediation_upgrade_timeout": "120", "remediation_skip": BYSTANDERS}
        return play(PLAYBOOK, *options, **usual | variables)

    return run


def on_cue(*cues):
    """For `listen`. Each is a fragment and what to do once the run has said it, in their order."""
    left = list(cues)

    def listen(text):
        if left and left[0][0] in text:
            left.pop(0)[1]()

    return listen


@contextlib.contextmanager
def meanwhile(story):
    with ThreadPoolExecutor(1) as pool:
        told = pool.submit(story)
        yield
    told.result()


def timeline(run):
    return [step["text"] for step in run.cluster["timeline"]]


def in_order(run, *fragments):
    steps = iter(timeline(run))
    return all(any(fragment in text for text in steps) for fragment in fragments)


def temporary_records(api):
    stored = (json.loads(record["data"]["record.json"]) for record in faults.records(api))
    return sorted(record["object"] for record in stored if record["temporary"] or record["action"] == "receipt")


def stored_writes(plane):
    return [path for _, path in plane.writes_but_reviews() if not path.endswith("/token")]
