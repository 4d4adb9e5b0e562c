"""A webhook outside the cluster is judged by how the API server's calls to it have gone."""

import pytest

from lab.cases.monitoring import ROUTE, sample
from lab.cases.objects import PATH, item
from lab.cases.troubles import ago
from lab.cases.workloads import webhook
from plugins.plugin_utils.base.errors import ApiError

RULE = "webhook_unreachable"
BY_URL = {"clientConfig": {"url": "https://127.0.0.1:1/"}}


def event(namespace="shop", minutes=3, hook="a", reason="FailedCreate"):
    message = f'Error creating: Internal error occurred: failed calling webhook "{hook}": connection refused'
    return {
        "events": [item(f"{namespace}/e", type="Warning", reason=reason, message=message, lastTimestamp=ago(minutes))]
    }


def calls(**counts):
    return {"routes": [ROUTE], "samples": [sample(number, name="a", calls=kind) for kind, number in counts.items()]}


def pod(minutes):
    return {"pods": [item("shop/new", metadata={"creationTimestamp": ago(minutes)})]}


CASES = {
    "nothing": ({}, "not judged"),
    "nothing can be read": ({"events": ApiError(403, "no"), "routes": ApiError(403, "no")}, "not judged"),
    "no call": (calls(all=0), "not judged"),
    "calls fail": (calls(all=12, failed=12), "dead"),
    "calls are answered": (calls(all=12), "alive"),
    "a few calls fail": (calls(all=120, failed=2), "alive"),
    "it has only just died": (calls(all=120, failed=2) | event(), "dead"),
    "an event of the platform": (event("openshift-dns"), "dead"),
    "an event of a tenant": (event() | pod(9), "dead by hearsay"),
    "an event that the metrics refute": (event() | calls(all=12), "alive"),
    "an old event": (event(minutes=90), "not judged"),
    "an event of the future": (event(minutes=-900), "not judged"),
    "a pod has been made since": (event() | pod(1), "not judged"),
    "another webhook": (event(hook="b"), "not judged"),
}


@pytest.mark.parametrize(("objects", "expected"), CASES.values(), ids=CASES)
def test_what_counts_as_evidence(ask, objects, expected):
    answer = ask(RULE, PATH, {"remediation_approve": ["*"]}, **webhook(**BY_URL) | objects)
    found = [(finding["blocking"], finding["status"], bool(finding["changes"])) for finding in answer["findings"]]
    assert found == {"dead": [(True, "open", True)], "dead by hearsay": [(True, "open", False)]}.get(expected, [])
    assert ["not judged" in note for note in answer["notes"]] == [True] * (expected == "not judged")


def test_an_event_counts_only_where_the_webhook_is_called(ask):
    elsewhere = webhook(**BY_URL, namespaceSelector={"matchLabels": {"a": "b"}})
    assert ask(RULE, PATH, **elsewhere | event())["findings"] == []


def test_a_webhook_that_ignores_failures_or_covers_no_pods_or_is_the_platforms_gets_no_note(ask):
    stock = webhook(**BY_URL, name="pod.network-node-identity.openshift.io")
    for harmless in (stock, webhook(**BY_URL, failurePolicy="Ignore"), webhook(False, ["widgets"], "a.io", **BY_URL)):
        answer = ask(RULE, PATH, **harmless)
        assert (answer["state"], answer["notes"]) == ("clear", [])


def test_a_service_that_is_only_an_alias_is_judged_in_the_same_way(one):
    alias = {"services": [item("policy/hook", spec={"type": "ExternalName"})]}
    assert one(RULE, webhook() | alias | calls(all=3, failed=3))["blocking"]
