import json
import os
from pathlib import Path

import pytest

from lab.control_plane import ControlPlane
from lab.node import Node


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
def oc(host, plane):
    """The real client, run by testinfra as the administrator would run it."""

    def run(arguments, program="bin/oc"):
        return host.run(
            f"HOME=%s KUBECONFIG=%s %s {arguments}",
            *map(str, (plane.directory, plane.kubeconfig, plane.directory / program)),
        )

    return run
