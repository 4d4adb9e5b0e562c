import json
import os
from pathlib import Path

import pytest

from lab.control_plane import ControlPlane
from lab.node import Node
from lab.scenarios import roles_of


@pytest.fixture(scope="session", autouse=True)
def plane():
    """Each verify step sees what happened since the one before it."""
    plane = ControlPlane(Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"]) / "lab")
    yield plane
    plane.mark()
    (plane.directory / "files.seen.json").write_text(json.dumps(Node(plane.directory / "node1").files()))


@pytest.fixture
def api(plane):
    return plane.api


@pytest.fixture
def roles():
    return roles_of(os.environ["MOLECULE_SCENARIO_NAME"])


@pytest.fixture
def node(plane):
    return Node(plane.directory / "node1")


@pytest.fixture
def original_files(plane):
    return json.loads((plane.directory / "files.json").read_text())


@pytest.fixture
def report(host, plane):
    (cluster,) = json.loads(host.file(str(plane.directory / "report" / "report.json")).content_string)["clusters"]
    return cluster


@pytest.fixture
def findings(report):
    return lambda rule: {found["object"]: found for found in report["findings"] if found["rule"] == rule}


@pytest.fixture
def statuses(findings):
    return lambda rule: {key: finding["status"] for key, finding in findings(rule).items()}


@pytest.fixture
def oc(host, plane):
    """The real client, run by testinfra as the administrator would run it."""

    def run(arguments, program="bin/oc"):
        return host.run(
            f"HOME=%s KUBECONFIG=%s %s {arguments}",
            *map(str, (plane.directory, plane.kubeconfig, plane.directory / program)),
        )

    return run


@pytest.fixture
def get(oc):
    def read(path):
        done = oc(f"get --raw {path}")
        assert done.rc == 0, done.stderr
        return json.loads(done.stdout)

    return read
