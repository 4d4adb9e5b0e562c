"""Budgets, webhooks, jobs and other things that workloads leave in the way."""

import json

import pytest

from lab.cases.objects import ADVICE, PATH, item
from lab.cases.workloads import budget, webhook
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
