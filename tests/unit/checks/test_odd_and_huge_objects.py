"""What one tenant writes is at worst one waivable finding, and costs no more than its size."""

import json
import time

import pytest

from lab.cases import troubles
from lab.cases.objects import PATH, item
from lab.cases.rehearsal import budget_for, cluster, pod, pods, requests, workers
from lab.rollout.drawing import REQUIRED
from lab.rollout.layout import HOST
from plugins.plugin_utils.access import api
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.quantities import amount
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.waivers import WAIVERS

ON_PODS = ["drain_disrupts", "drain_stalls", "pdb_blocks_drain", "pod_terminating", "short_image_names"]


@pytest.fixture
def findings(snapshot_for):
    """Of the rules that read every pod, on a cluster in which the budget shop/api stalls a drain."""

    def beside_a_stall(odd, budgets=(), options=None):
        objects = cluster(workers(2), pods("1122", cpu="3"), odd)
        objects["poddisruptionbudgets"] += budgets
        snapshot = snapshot_for(ON_PODS, PATH, options, nodes=objects.pop("api_nodes"), **objects)
        decisions = [decision(RULES[rule], snapshot) for rule in ON_PODS]
        assert all(found.complete for found in decisions)
        found = [finding for made in decisions for finding in made.findings if finding.rule != "drain_disrupts"]
        assert [(f.status, f.blocking) for f in found if f.object == "shop/api"] == [("open", True)]
        return [finding for finding in found if finding.object != "shop/api"]

    return beside_a_stall


@pytest.mark.parametrize(
    ("quantity", "expected"),
    [
        ("1e102", 10**33),
        ("1e2147483647", 10**33),
        ("9" * 5000, 10**33),
        ("1e-2147483647", 1),
        ("0e999", 0),
        ("1.5", 1500),
        (".5", 500),
        ("2.", 2000),
        ("1E", 10**21),
        ("100m", 100),
    ],
    ids=lambda value: str(value)[:12],
)
def test_every_quantity_that_the_server_takes_is_understood(quantity, expected):
    assert amount("cpu", quantity) == expected


def test_a_pod_that_requests_more_than_there_is_changes_nothing(findings):
    assert findings([pod("odd/big", "", "big", cpu="1e102")]) == []


@pytest.mark.parametrize("spec", [{"priority": "high"}, {"priority": float("inf")}, {"volumes": [3]}], ids=str)
def test_an_object_that_cannot_be_understood_is_one_finding_that_one_waiver_covers(findings, spec):
    odd = [pod("odd/a", "worker-1", "a", **spec)]
    (found,) = findings(odd)
    assert (found.object, found.status, found.effect) == ("odd/a", "unknown", "stalls_update")
    waiver = {"rule": found.rule, "object": "odd/a", "reason": "Seen", "expiry": "2999-01-01"}
    (waived,) = findings(odd, options={WAIVERS: [{**waiver, "owner": None, "expired": False}]})
    assert waived.status == "waived"


def shunning(number, start=0, **scope):
    absent = ({"key": f"k{start + n}", "operator": "Exists"} for n in range(number))
    terms = [{"labelSelector": {"matchExpressions": [label]}, "topologyKey": HOST, **scope} for label in absent]
    return {"affinity": {"podAntiAffinity": {REQUIRED: terms}}}


def test_a_pod_past_the_limit_is_a_doubt_and_never_clears_its_own_budget(findings):
    within, past = (pods("12", "odd", "odd", **shunning(number)) for number in (20, 21))
    assert findings(within, [budget_for(within)]) == []
    ((subject, effect),) = [(found.object, found.effect) for found in findings(past)]
    assert (subject, effect) == ("odd", "advice")
    (found,) = findings(past, [budget_for(past)])
    assert (found.object, found.status, found.waivable) == ("odd/odd", "unknown", True)


def talkative(size):
    values = [{"name": f"V{n}", "value": "x" * (6 + n % 1200) + str(n)} for n in range(size)]
    made = pod("odd/a", "worker-1", "a", ready=False, container={"env": values})
    waits = troubles.waiting("CreateContainerError", "\n".join(f"error {n} " + "y" * 5000 for n in range(3)))
    made["status"]["containerStatuses"] = [waits | {"name": f"c{n}"} for n in range(size // 40)]
    return [made], []


def overlapping(size):
    own = [pod(f"odd/p{n}", "worker-1", f"p{n}", cpu="0") for n in range(size // 4)]
    others = (
        {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": [f"p{n}"]}]} for n in range(size // 4)
    )
    status = {"disruptionsAllowed": 1, "expectedPods": len(own), "currentHealthy": len(own)}
    return own, [
        item(f"odd/b{n}", spec={"selector": s, "minAvailable": 1}, status=status) for n, s in enumerate(others)
    ]


def unlike_budgets(size):
    selectors = ({"matchLabels": {"app": f"p{n}", f"k{n}": "v"}} for n in range(size))
    status = {"disruptionsAllowed": 1}
    return [], [item(f"odd/b{n}", spec={"selector": found}, status=status) for n, found in enumerate(selectors)]


def alone(make):
    return lambda size: ([pod("odd/a", "worker-1", "a", **make(size))], [])


def each_of_many(make):
    return lambda size: ([pod(f"odd/p{n}", "", f"p{n}", **make(n)) for n in range(size // 4)], [])


def everyone(n):
    spec = shunning(10, 10 * n, namespaceSelector={})
    for term in spec["affinity"]["podAntiAffinity"][REQUIRED]:
        term["labelSelector"]["matchExpressions"][0]["operator"] = "DoesNotExist"
    return spec


HUGE = {
    "anti-affinity terms": alone(lambda size: shunning(2 * size)),
    "resources": alone(lambda size: {"container": requests(**{f"a.io/r{n}": "1" for n in range(4 * size)})}),
    "tolerations": alone(lambda size: {"tolerations": [{"key": f"k{n}", "operator": "Exists"} for n in range(size)]}),
    "host ports": alone(lambda size: {"container": {"ports": [{"hostPort": n + 1} for n in range(2 * size)]}}),
    "pods that each shun every pod": each_of_many(everyone),
    "pods that each want a resource of their own": each_of_many(
        lambda n: {"container": requests(**{f"a.io/{n}": "1"})}
    ),
    "environment values": talkative,
    "overlapping budgets": overlapping,
    "budgets with unlike labels": unlike_budgets,
}


@pytest.mark.parametrize("make", HUGE.values(), ids=HUGE)
def test_cost_grows_in_step_with_the_input(findings, make):
    """Eight times the input would cost 64 times as much if each part were compared with every other."""

    def cost(size):
        made, start = make(size), time.process_time()
        found = findings(*made)
        return time.process_time() - start, len(json.dumps(encode(found)))

    def is_in_step():
        (small, _), (large, written) = cost(250), cost(2000)
        assert written < 20_000
        return large < 20 * small

    # A machine's speed can change between two measurements.
    assert any(is_in_step() for _ in range(3))


def test_a_list_is_read_although_one_object_is_nested_too_deeply():
    deep = '{"a":"]}\\"[","b":[' * 20_000 + "]}" * 20_000
    listed = api.decode(f'{{"kind":"PodList","items":[{{"name":"odd","x":{deep},"after":1}},{{"name":"next"}}]}}')
    assert [(found["name"], found.get("after")) for found in listed["items"]] == [("odd", 1), ("next", None)]
    with pytest.raises(ApiError, match="nested too deeply"):
        api.decode(f'{{"kind":"Pod","x":{deep}}}')
    with pytest.raises(ApiError, match="cut short"):
        api.decode(f'{{"kind":"PodList","x":{deep[:200_000]}')
