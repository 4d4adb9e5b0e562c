"""What two rules foresee, held against the real server's quota admission and server-side apply."""

import pytest

from lab import kept_proxies
from lab.api import refusal
from lab.cases import policy
from lab.cases.objects import PATH
from lab.cases.policy import DNS, OLD_MANAGER, OVN
from lab.processes import wait_for
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

RELEASE = "4.21"
CORE, DEPLOYMENTS = f"/api/v1/namespaces/{DNS}", f"/apis/apps/v1/namespaces/{DNS}/deployments"


@pytest.fixture
def findings(plane):
    way = kept_proxies.connect(plane)

    def of(rule, versions):
        snapshot = reader.fill(Snapshot(Upgrade.from_json(versions), [rule], {"remediation_approve": []}), way)
        return decision(RULES[rule], snapshot).findings

    yield of
    way.close()


@pytest.mark.parametrize(
    ("hard", "used", "default", "words"),
    [
        ({"limits.memory": "8Gi"}, {"limits.memory": "0"}, None, "must specify limits.memory"),
        ({"limits.memory": "8Gi"}, {"limits.memory": "0"}, {"memory": "1Gi"}, ""),
        ({"pods": "4"}, {"pods": "4"}, None, "exceeded quota"),
        ({"pods": "4"}, {"pods": "3"}, None, ""),
        ({"cpu": "1"}, {"cpu": "951m"}, None, "exceeded quota"),
        ({"cpu": "1"}, {"cpu": "950m"}, None, ""),
    ],
)
def test_a_quota_blocks_just_when_the_server_refuses_the_next_pod(api, temporary, findings, hard, used, default, words):
    api.namespace(DNS)
    temporary(f"{CORE}/serviceaccounts", {"metadata": {"name": "default"}})
    template = temporary(DEPLOYMENTS, policy.workload())["spec"]["template"]
    temporary(f"{CORE}/resourcequotas", policy.quota(hard))
    api.patch(f"{CORE}/resourcequotas/cap/status", {"status": {"hard": hard, "used": used}})
    if default:
        limits = [{"type": "Container", "default": default}]
        temporary(f"{CORE}/limitranges", {"metadata": {"name": "defaults"}, "spec": {"limits": limits}})

    def is_as_foreseen():
        said = refusal(lambda: api.create(f"{CORE}/pods?dryRun=All", template | {"metadata": {"name": "next"}}))
        return words in said if words else not said

    # Admission learns of these objects through its caches.
    wait_for(is_as_foreseen, "admission's answer")
    assert [found.blocking for found in findings("platform_quota", PATH)] == [bool(words)]


def test_the_printed_command_lets_the_network_operator_drop_the_hook(plane, api, findings):
    collection, versions = f"/apis/apps/v1/namespaces/{OVN}/daemonsets", ["4.12.30", "4.13.20"]

    def daemon_set(*command):
        body = policy.workload(f"{OVN}/ovnkube-master", "DaemonSet") | {"apiVersion": "apps/v1"}
        if command:
            body["spec"]["template"]["spec"]["containers"][0]["lifecycle"] = {"preStop": {"exec": {"command": command}}}
        return body

    def apply(body):
        path = f"{collection}/ovnkube-master?fieldManager={OLD_MANAGER}/operconfig&force=true"
        return refusal(lambda: api.request("PATCH", path, body, "application/apply-patch+yaml"))

    api.namespace(OVN)
    api.create(f"{collection}?fieldManager={OLD_MANAGER}", daemon_set("stop"))
    assert apply(daemon_set("stop", "gently")) == ""
    assert "preStop: Required value" in apply(daemon_set())

    (found,) = findings("stale_field_manager", versions)
    assert found.blocking
    assert plane.oc(*found.commands[0].arguments[1:]).returncode == 0
    assert findings("stale_field_manager", versions) == []
    assert apply(daemon_set()) == ""
