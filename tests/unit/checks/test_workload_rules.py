"""Budgets, webhooks, jobs and other things that workloads leave in the way."""

import json

import pytest

from lab.cases.objects import ADVICE, PATH, item
from lab.cases.workloads import budget, unpack, webhook
from lab.gates import condition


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
        ({"labels": {"app.kubernetes.io/instance": "shop"}}, "Argo CD"),
        ({"managedFields": [{"manager": "config-policy-controller"}]}, "ACM"),
        ({"labels": {"app.kubernetes.io/instance": "shop", "app.kubernetes.io/managed-by": "Helm"}}, None),
    ],
)
def test_what_would_be_rewritten_is_left_with_a_patch_for_its_source(one, metadata, who):
    finding = one("pdb_blocks_drain", budget(metadata=metadata, maxUnavailable=0), approve=["*"])
    assert bool(finding["changes"]) == (who is None)
    if who:
        assert finding["remedy"].startswith(who)
        assert json.loads(finding["remedy"].rpartition(" ")[2]) == {"spec": {"minAvailable": 0, "maxUnavailable": None}}


def test_a_dead_hook_stalls_only_if_it_fails_closed_on_what_an_upgrade_writes(ask, one):
    assert ask("webhook_unreachable", PATH, **webhook(failurePolicy="Ignore"))["state"] == "clear"
    for elsewhere in (
        webhook(resources=["widgets"], group="a.io"),
        webhook(namespaceSelector={"matchLabels": {"a": "b"}}),
    ):
        assert one("webhook_unreachable", elsewhere)["effect"] == ADVICE


@pytest.mark.parametrize(
    ("spec", "state"),
    [
        ({"username": "system:node:a"}, "found"),
        ({"username": "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"}, "found"),
        ({"username": "jo"}, "clear"),
        ({"username": "system:node:a", "signerName": "example.com/mesh"}, "clear"),
    ],
)
def test_a_request_without_a_signer_goes_by_its_requester(ask, spec, state):
    answer = ask("csr_pending", ["4.4.9", "4.5"], certificatesigningrequests=[item("csr-1", spec=spec)])
    assert answer["state"] == state
    assert all(finding["remedy"].endswith("approve -- csr-1") for finding in answer["findings"])


@pytest.mark.parametrize("lost", [{}, {"jobs": [], "configmaps": []}], ids=["with its job", "without"])
def test_a_failed_unpack_is_left_alone_where_olm_would_not_try_again(one, lost):
    failure = condition("InstallPlanFailed", True, "InstallCheckFailed", "Bundle unpacking failed.")
    objects = unpack("Failed") | {"subscriptions": [item("ops/backup", failure, spec={"source": "mirror"})]}
    finding = one("olm_bundle_unpack", objects | lost, ["4.12.9", "4.13"], approve=["*"])
    assert (finding["object"], finding["status"], finding["changes"]) == ("ops/backup", "open", [])
    assert "olm-refresh-subs" in finding["remedy"]
    assert len(one("olm_bundle_unpack", objects, ["4.14.9", "4.15"], approve=["*"])["changes"]) == 2
