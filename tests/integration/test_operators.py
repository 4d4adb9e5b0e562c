"""A capped operator whose update waits, read from the real API server, with a catalog as the user names it."""

import json
import shlex
import subprocess

import pytest

from lab import binaries
from lab.cases import supply
from lab.standins import crds

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
OLM = "/apis/operators.coreos.com/v1alpha1"
OBJECTS = {
    "CatalogSource": supply.catalog_source(),
    "ClusterServiceVersion": supply.csv("db", limit="4.21"),
    "Subscription": supply.subscription("db", wanted="1.1.0", plan="next", installPlanApproval="Manual"),
    "InstallPlan": supply.install_plan("next", "RequiresApproval", "db.v1.1.0"),
}


def plant(plane):
    for kind, item in OBJECTS.items():
        plural, namespace = f"{kind.lower()}s", item["metadata"]["namespace"]
        if not plane.api.find(f"{OLM}/{plural}"):
            crds.install(plane, f"{OLM}/{plural}", kinds={f"{OLM}/{plural}": kind}, namespaced=True)
        plane.api.namespace(namespace)
        head = {"apiVersion": OLM.removeprefix("/apis/"), "kind": kind}
        plane.api.create(f"{OLM}/namespaces/{namespace}/{plural}", head | item)


def test_the_steps_are_told_and_the_printed_command_approves_the_plan(plane, play, tmp_path):
    plant(plane)
    bundles = [supply.bundle("db", "1.0.0", "4.21"), supply.bundle("db", "1.1.0", "4.22")]
    (tmp_path / "index.json").write_text(
        "".join(map(json.dumps, [supply.channel("db", "stable", "1.0.0", "1.1.0"), *bundles]))
    )
    settings = {
        "remediation_only": "olm_stuck,olm_max_version,known_risk",
        "remediation_catalogs": {"4.21": "index.json"},
    }

    run = play("assess", **settings)
    assert "update it in 1 step: db.v1.1.0." in " ".join(run.findings("olm_max_version")["ops/db.v1.0.0"]["evidence"])
    (hop,) = run.cluster["route"]
    assert [item["object"] for item in hop["work"]] == ["installplan/ops/next", "ops/db.v1.0.0"]

    _, *arguments = shlex.split(run.findings("olm_stuck")["installplan/ops/next"]["remedy"].partition("it: ")[2])
    environment = {"KUBECONFIG": str(plane.kubeconfig), "HOME": str(tmp_path)}
    subprocess.run([binaries.oc(), *arguments], env=environment, check=True)
    assert play("assess", **settings).cluster["rules"]["olm_stuck"] == "clear"
