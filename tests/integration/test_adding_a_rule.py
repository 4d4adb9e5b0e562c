"""The example in CONTRIBUTING.md, added to a copy of the collection."""

import re
import shutil
import subprocess
import sys

import pytest

from lab import faults
from lab.playbooks import ROOT

RELEASE = "4.21"
DEPLOYMENTS = "/apis/apps/v1/namespaces/acme/deployments"


@pytest.fixture
def collection(tmp_path):
    root = tmp_path / "ansible_collections" / "ocp_upgrade" / "remediation"
    for part in ("plugins", "roles", "playbooks", "meta", "tools"):
        shutil.copytree(ROOT / part, root / part, ignore=shutil.ignore_patterns("collections"))
    for path, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.S):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def test_its_unit_test_passes(collection):
    shutil.copy(ROOT / "tests" / "unit" / "conftest.py", collection / "tests" / "unit")
    argv = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-o", f"pythonpath=. {ROOT / 'tests'}", "tests"]
    done = subprocess.run(argv, cwd=collection, capture_output=True, text=True, check=False)
    assert "1 passed" in done.stdout, done.stdout


def test_it_waits_for_approval_and_for_the_upgrade(plane, api, play, temporary, collection, tmp_path):
    api.namespace("acme")
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"a": "b"}}, "template": template}
    temporary(DEPLOYMENTS, {"metadata": {"name": "exporter"}, "spec": spec})
    own = {"environment": {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}, "remediation_only": "exporter_running"}
    own["cold"] = False

    def replicas():
        return api.get(f"{DEPLOYMENTS}/exporter")["spec"]["replicas"]

    (approval,) = play("remediate", **own).findings("exporter_running")["acme/exporter"]["approvals"]
    assert plane.writes() == []
    own["remediation_approve"] = approval["entry"]

    steps = collection / "roles" / "exporter_running" / "tasks" / "steps.yml"
    right = steps.read_text()
    for wrong in (right.replace("[stop]", "[halt]"), "[]"):
        steps.write_text(wrong)
        assert "No task takes the step stop of exporter_running" in play("remediate", **own).cluster["errors"][0]
    steps.write_text(right)

    assert (play("remediate", **own).statuses("exporter_running"), replicas()) == ({"acme/exporter": "fixed"}, 0)
    assert "The upgrade has not happened" in play("restore", **own).cluster["errors"][0]
    assert (play("restore", remediation_restore_now="true", **own).code, replicas(), faults.records(api)) == (0, 2, [])
