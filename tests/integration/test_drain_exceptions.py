"""The budgets that look like an exception, held against what the real `oc adm drain` does with their pods."""

import pytest

from lab import drains, faults
from lab.standins import crds

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
DAEMON_SETS = "/apis/apps/v1/namespaces/shop/daemonsets"
DATABASES = "/apis/postgresql.cnpg.io/v1/clusters"
POSTGRES = {"cnpg.io/cluster": "db"}


@pytest.fixture(scope="module", autouse=True)
def controller(planes):
    manager = drains.start_controller(planes(RELEASE))
    yield
    manager.stop()


def test_a_budget_blocks_exactly_where_the_real_drain_is_refused(plane, api, play, temporary):
    api.namespace("shop")
    temporary("/api/v1/nodes", {"metadata": {"name": "worker-1"}})
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    uid = temporary(DAEMON_SETS, {"metadata": {"name": "agent"}, "spec": spec})["metadata"]["uid"]
    agent = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "agent", "uid": uid, "controller": True}
    apps = {
        "controlled": {"ownerReferences": [agent]},
        "only-owned": {"ownerReferences": [agent | {"controller": False}]},
        "orphaned": {"ownerReferences": [agent | {"name": "gone"}]},
        "postgres": {"labels": POSTGRES | {"cnpg.io/instanceRole": "primary"}},
        "longhorn": {"labels": {"longhorn.io/component": "instance-manager"}},
    }
    for app, metadata in apps.items():
        drains.running_pod(api, app, app)
        api.patch(f"{faults.PODS}/{app}", {"metadata": metadata})
        selector = {"matchLabels": {"app": app, **metadata.get("labels", {})}}
        drains.budget(api, app, app, minAvailable=1, selector=selector)
    faults.pod(api, "standby", nodeName="worker-2")
    api.patch(f"{faults.PODS}/standby", {"metadata": {"labels": POSTGRES | {"cnpg.io/instanceRole": "replica"}}})
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    api.patch(f"{faults.PODS}/standby/status", {"status": ready})
    # The server drops a status that comes with the object, so a tenant cannot supply the operator's word.
    crds.install(plane, DATABASES, specs={"clusters": crds.ANYTHING}, kinds={DATABASES: "Cluster"}, namespaced=True)
    forged = {"apiVersion": "postgresql.cnpg.io/v1", "kind": "Cluster", "status": {"currentPrimary": "postgres"}}
    temporary("/apis/postgresql.cnpg.io/v1/namespaces/shop/clusters", {"metadata": {"name": "db"}, **forged})

    found = play("assess", remediation_only="pdb_blocks_drain").findings("pdb_blocks_drain")
    # These are the machine config operator's settings, but for the time that it goes on trying.
    drain = plane.oc("adm", "drain", "worker-1", "--force", "--ignore-daemonsets", "--timeout=4s")
    refused = {f"shop/{app}" for app in apps if f'error when evicting pods/"{app}"' in drain.stderr}
    assert (drain.returncode, refused) == (1, {f"shop/{app}" for app in apps} - {"shop/controlled"})
    assert {name for name, finding in found.items() if finding["blocking"]} == refused
