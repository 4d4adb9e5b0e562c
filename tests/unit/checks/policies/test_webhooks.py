"""Webhooks that cannot be called."""

import pytest

from lab.cases import troubles
from lab.cases.objects import ADVICE, PATH, STALL, item
from lab.cases.workloads import webhook
from lab.gates import condition


def ago(seconds):
    return troubles.ago(seconds / 60)


def pod(ready=False, since=20, created=None, phase="Running", on="n2", labels=None, deleted=None, waiting=""):
    metadata = {"labels": labels or {"app": "db"}, "creationTimestamp": ago(created or since)}
    metadata |= {"deletionTimestamp": ago(deleted)} if deleted else {}
    conditions = [condition("Ready", ready) | {"lastTransitionTime": ago(since)}] if on else []
    containers = [{"name": "c", "state": {"waiting": {"reason": waiting}}}]
    status = {"phase": phase, "containerStatuses": containers if waiting else []}
    return item("shop/other", *conditions, metadata=metadata, status=status, spec={"nodeName": on})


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
def test_a_hook_whose_pod_is_starting_is_given_time(drain_outcome, since, expected):
    objects, server = webhook(), pod(since=since)
    objects["services"][0]["spec"]["selector"] = server["metadata"]["labels"]
    server["metadata"]["namespace"] = "policy"
    assert drain_outcome(objects | {"pods": [server]}, "webhook_unreachable") == expected


def test_a_dead_hook_stalls_only_if_it_fails_closed_on_what_an_upgrade_writes(ask, one):
    assert ask("webhook_unreachable", PATH, **webhook(failurePolicy="Ignore"))["state"] == "clear"
    for elsewhere in (
        webhook(resources=["widgets"], group="a.io"),
        webhook(namespaceSelector={"matchLabels": {"a": "b"}}),
    ):
        assert one("webhook_unreachable", elsewhere)["effect"] == ADVICE
