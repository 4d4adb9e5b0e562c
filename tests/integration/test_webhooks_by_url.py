"""A dead webhook with a URL, judged by the real controller's event and by the real API server's metrics."""

import pytest

from lab import drains
from lab.processes import reserved_port, wait_for
from lab.standins.monitoring import Monitoring

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
ONLY = {"remediation_only": "webhook_unreachable"}
EVENTS = "/api/v1/namespaces/shop/events"


@pytest.fixture
def dead(api):
    api.namespace("shop")
    hook = drains.hook("pods", "", clientConfig={"url": f"https://127.0.0.1:{reserved_port()}/"})
    api.create(drains.HOOKS, {"metadata": {"name": "policy"}, "webhooks": [hook]})
    assert "failed calling webhook" in wait_for(lambda: drains.pod_refusal(api), "the refusal")


def test_it_is_not_judged_until_a_controller_has_failed_to_create_a_pod(plane, api, play, dead, request):
    run = play("assess", **ONLY)
    assert (run.cluster["verdict"], "was not judged" in " ".join(run.output.split())) == ("ready", True)

    manager = plane.start_controller_manager("replicaset")
    request.addfinalizer(manager.stop)
    template = {"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    spec = {"selector": {"matchLabels": {"app": "db"}}, "template": template}
    api.create(drains.REPLICA_SETS, {"metadata": {"name": "db"}, "spec": spec})
    wait_for(lambda: any(event["reason"] == "FailedCreate" for event in api.items(EVENTS)), "the event")
    run = play("remediate", remediation_approve="webhook_unreachable:policy", **ONLY)
    assert (run.code, run.statuses("webhook_unreachable")) == (0, {"policy": "fixed"})
    wait_for(lambda: not drains.pod_refusal(api), "the pod to be admitted")
    api.request("DELETE", EVENTS)


def test_the_api_servers_metrics_show_it_with_no_event(plane, api, play, dead):
    def scraped():
        drains.pod_refusal(api)
        lines = plane.oc("get", "--raw", "/metrics").stdout.splitlines()
        return [line for line in lines if line.startswith("apiserver_admission_webhook_") and "_count{" in line]

    # Fetching takes longer than the lab's Prometheus waits for a scrape.
    before, monitoring = scraped(), Monitoring(plane)
    after = scraped()
    scrapes = iter([before] * 15)
    monitoring.expose(lambda: next(scrapes, after))
    wait_for(
        lambda: monitoring.query("increase(apiserver_admission_webhook_rejection_count[10m]) > 0")["data"]["result"],
        "a rise",
    )
    found = play("assess", **ONLY).findings("webhook_unreachable")["policy"]
    assert (found["blocking"], "100% of the API server's calls" in found["evidence"][0]) == (True, True)
