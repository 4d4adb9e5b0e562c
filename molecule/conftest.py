import json
import os
from pathlib import Path

import pytest

from lab.control_plane import ControlPlane
from lab.node import Node
from lab.processes import THRIFT_IN_A_SHELL
from lab.scenarios import SCENARIOS, rules_of

LAB = Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"]) / "lab"
SCENARIO = os.environ["MOLECULE_SCENARIO_NAME"]


def pytest_generate_tests(metafunc):
    """A test is about its module's CLUSTER, or else about each cluster of the scenario."""
    named = getattr(metafunc.module, "CLUSTER", None)
    metafunc.parametrize("cluster", [named] if named else list(SCENARIOS[SCENARIO]))


@pytest.fixture(scope="session", autouse=True)
def _new_period_afterwards():
    """Each verify step sees what happened since the one before it."""
    yield
    for cluster in SCENARIOS[SCENARIO]:
        ControlPlane(LAB / cluster).mark()
        (LAB / cluster / "files.seen.json").write_text(json.dumps(Node(LAB / cluster / "node1").files()))


@pytest.fixture
def plane(cluster):
    return ControlPlane(LAB / cluster)


@pytest.fixture
def api(plane):
    return plane.api


@pytest.fixture
def roles(cluster):
    return rules_of(SCENARIO, cluster)


@pytest.fixture
def node(plane):
    return Node(plane.directory / "node1")


@pytest.fixture
def original_files(plane):
    return json.loads((plane.directory / "files.json").read_text())


@pytest.fixture
def report(host, plane):
    clusters = json.loads(host.file(str(LAB / "report" / "report.json")).content_string)["clusters"]
    server = json.loads(plane.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
    (own,) = (cluster for cluster in clusters if cluster["server"] == server)
    return own


@pytest.fixture
def findings(report):
    return lambda rule: {found["object"]: found for found in report["findings"] if found["rule"] == rule}


@pytest.fixture
def statuses(findings):
    return lambda rule: {key: finding["status"] for key, finding in findings(rule).items()}


@pytest.fixture
def oc(host, plane):
    """The real client, run by testinfra as the administrator would run it."""

    def run(arguments, program=LAB / "bin" / "oc"):
        return host.run(
            f"{THRIFT_IN_A_SHELL} HOME=%s KUBECONFIG=%s %s {arguments}",
            *map(str, (plane.directory, plane.kubeconfig, plane.directory / program)),
        )

    return run
