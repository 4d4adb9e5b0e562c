"""The route, with a real Prometheus to decide its risks and a server on loopback for the update service."""

import json
import shlex
import shutil
import subprocess
from urllib.parse import parse_qsl, urlsplit

import pytest

from lab import route_scene, upstream
from lab.cases import graphs
from lab.route_scene import GRAPH, RISK, RISKY, SAFE, START, TARGET
from lab.standins.https import HttpsServer
from lab.standins.monitoring import Monitoring
from plugins.plugin_utils.inputs import graph_data, update_graph

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
PATH = "/api/upgrades_info/v1/graph"


@pytest.fixture(scope="module")
def monitoring(planes):
    return Monitoring(planes(RELEASE))


class Service:
    def __init__(self, plane):
        self.reply, self.asked = (200, "application/json", json.dumps(GRAPH).encode()), []
        self.url = f"https://127.0.0.1:{plane.own(HttpsServer(plane, self._respond)).port}"

    def _respond(self, _method, path, headers, _body):
        self.asked.append((urlsplit(path).path, dict(parse_qsl(urlsplit(path).query)), headers.get("Authorization")))
        return self.reply if headers["Accept"] == "application/json" else (406, "text/plain", b"")


@pytest.fixture
def service(plane):
    return Service(plane)


@pytest.fixture
def assess(api, play, monitoring, service):
    version = graphs.cluster_version(START, "stable-4.20", unreachable="NoChannel")
    version["spec"]["upstream"] = service.url + PATH
    route_scene.set_version(api, version)
    monitoring.expose(route_scene.metrics(has_ipsec=True))
    settings = {"remediation_only": "known_risk,target_not_offered", "remediation_target_version": TARGET}
    return lambda *options, **variables: play("assess", *options, **settings | variables)


def stops(run):
    return [(hop["from"], hop["to"], hop["channel"]) for hop in run.cluster["route"]]


@pytest.mark.skipif(not shutil.which("curl"), reason="The printed command is one of curl.")
def test_the_printed_command_saves_a_graph_whose_route_follows_prometheus(plane, assess, monitoring, service, tmp_path):
    run = assess()
    assert (run.cluster["verdict"], service.asked) == ("unknown", [])
    (command,) = (step["command"] for step in run.cluster["route_advice"])
    assert command in run.output
    subprocess.run([*shlex.split(command), "--cacert", plane.ca_file, "--noproxy", "*"], cwd=tmp_path, check=True)
    files = "graph-stable-4.21.json,graph-stable-4.22.json"

    run = assess("-v", remediation_update_graph=files)
    assert (run.code, stops(run)) == (0, [(START, SAFE, "stable-4.22"), (SAFE, TARGET, "stable-4.22")])
    for text in (run.output, *((tmp_path / f"upgrade-report/report.{kind}").read_text() for kind in ("md", "html"))):
        assert f"It avoids the update to {RISKY}, where a known risk applies" in text
    monitoring.expose(route_scene.metrics(has_ipsec=False))
    assert stops(assess(remediation_update_graph=files))[0][1] == RISKY


def test_the_service_is_asked_for_each_channel_and_a_bad_answer_is_unknown(plane, assess, service):
    trusting = {"remediation_update_graph": service.url, "environment": {"SSL_CERT_FILE": str(plane.ca_file)}}
    run = assess(**trusting, remediation_target_version=RISKY)
    assert service.asked == [(PATH, {"channel": "stable-4.21", "arch": "amd64"}, None)]
    assert (run.cluster["verdict"], list(run.findings("known_risk"))) == ("blocked", [f"{RISKY}/{RISK['name']}"])
    assert f"The nearest release to {RISKY} with no risk that applies is {SAFE}." in run.output
    service.reply = (200, "text/html", b"<html>Sign in</html>")
    run = assess(**trusting)
    assert (run.cluster["verdict"], "is not JSON" in run.findings("known_risk")["graph"]["evidence"][0]) == (
        "unknown",
        True,
    )


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((302, "text/plain", b"", {"Location": "/elsewhere"}), "Redirects are not followed"),
        ((500, "text/plain", b""), "status 500"),
        ((200, "application/json", b'{"nodes": 3}'), "lacks the valid"),
        ((200, "application/json", b" " * 51_000_000), "larger than 50 MB"),
        (None, "certificate verify failed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_service_that_misbehaves_is_named(plane, service, monkeypatch, reply, said):
    if reply:
        monkeypatch.setenv("SSL_CERT_FILE", str(plane.ca_file))
    service.reply = reply
    with pytest.raises(ValueError, match=said):
        update_graph.load([service.url], ["stable-4.21"], "amd64", ["4.20"])
    assert len(service.asked) == bool(reply)


@upstream.needed
def test_each_query_of_the_real_graph_data_runs(monitoring):
    entries = graph_data.load(str(upstream.DIRECTORY / "cincinnati-graph-data.tar.gz")).risks
    queries = {matcher.query for entry in entries for matcher in entry.risk.matchers} - {""}
    assert len(queries) >= 64
    assert {query: reply for query in queries if (reply := monitoring.query(query))["status"] != "success"} == {}
