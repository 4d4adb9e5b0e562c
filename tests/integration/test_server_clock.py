"""The time is the server's, whatever the controller's clock says."""

import time
from contextlib import closing
from email.utils import formatdate

import pytest

from lab import binaries
from lab.fault_proxy import FaultProxy, status
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.commands import CommandApi
from plugins.plugin_utils.access.live.proxy import ProxyApi
from plugins.plugin_utils.access.shell import HostShell, LocalShell

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
HOUR = 3600


@pytest.fixture
def server(plane, tmp_path):
    between = FaultProxy(plane, tmp_path / "kubeconfig")
    yield between
    between.stop()


@pytest.fixture(params=["proxy", "host", "old client"])
def way(request, server, tmp_path):
    local = LocalShell({"HOME": str(tmp_path)})
    shell = local if request.param == "proxy" else HostShell(lambda script: local.run(script.decode()))
    program = binaries.program("1.9", "kubectl") if request.param == "old client" else binaries.oc()
    client = Client.locate(shell, str(program), str(server.kubeconfig), "lab", 30)
    with closing(ProxyApi(client, local.environment) if shell is local else CommandApi(client)) as api:
        yield api


def ahead_by(seconds):
    return lambda method, path, forward: (*forward(), {"Date": formatdate(time.time() + seconds, usegmt=True)})


@pytest.mark.parametrize("lead", [HOUR, 0, -HOUR])
def test_the_time_is_that_of_the_servers_replies(server, way, lead):
    server.inject(ahead_by(lead))
    assert way.now().timestamp() - time.time() == pytest.approx(lead, abs=5 if lead else 0.1)


def test_the_last_known_lead_holds_while_the_server_fails(server, way):
    server.inject(ahead_by(HOUR))
    way.now()
    server.inject(lambda *_: status(503))
    assert not way.is_healthy()
    assert way.now().timestamp() - time.time() == pytest.approx(HOUR, abs=5)


def test_a_server_that_is_busy_once_is_healthy(server, way):
    replies = [status(429)]
    server.inject(lambda *_: replies.pop() if replies else None)
    assert (way.is_healthy(), replies) == (True, [])


def test_ages_and_waivers_go_by_the_servers_clock(server, api, play):
    api.create("/api/v1/namespaces", {"metadata": {"name": "leaving"}})
    api.request("DELETE", "/api/v1/namespaces/leaving")
    waiver = {
        "rule": "namespace_terminating",
        "object": "*",
        "reason": "r",
        "expiry": time.strftime("%F", time.gmtime()),
    }
    server.inject(ahead_by(48 * HOUR))
    asked = {"remediation_only": "namespace_terminating", "remediation_waivers": [waiver]}
    run = play("assess", remediation_kubeconfig=server.kubeconfig, **asked)
    assert (run.statuses("namespace_terminating"), run.cluster["waivers"][0]["status"]) == (
        {"leaving": "open"},
        "expired",
    )
