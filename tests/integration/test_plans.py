"""A reviewed plan is all that is done, and only on the cluster and in the state that it was made for."""

import json
import shlex
from pathlib import Path

import pytest

from lab import faults, gates

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
APPROVED = "cluster_version_overrides:*,cloud_credentials:4.22"


@pytest.fixture
def plan(api, play):
    gates.overrides(api)
    gates.manual_credentials(api)
    gates.gate(api)
    run = play("assess", remediation_approve=APPROVED, remediation_target_version="4.22.1")
    assert f"remediation_plan={run.report['plan']['path']}" in shlex.split(run.cluster["next"][0]["command"])
    yield Path(run.report["plan"]["path"])
    gates.clear(api)


def test_only_the_planned_changes_are_made(plane, api, play, plan):
    (part,) = json.loads(plan.read_text())["clusters"]
    assert [change["object"] for change in part["changes"]] == ["cluster", "version"]
    faults.acm_hub(api)
    api.patch(gates.VERSION, {"metadata": {"labels": {"an": "edit-that-does-not-matter"}}})
    # As Notepad saves it.
    plan.write_bytes(plan.read_text().replace("\n", "\r\n").encode("utf-8-sig"))

    run = play("remediate", remediation_plan=plan, remediation_approve=f"admin_ack:{gates.GATE}")
    assert [path for verb, path in plane.writes() if verb == "patch"] == [gates.CREDENTIALS, gates.VERSION]
    assert (len(faults.records(api)), len(api.items(faults.HEALTH_NOTE))) == (2, 1)
    assert (len(plane.writes()), run.cluster["errors"], run.report["plan"]["id"]) == (5, [], plan.stem)
    assert list(api.get(gates.CREDENTIALS)["metadata"]["annotations"].values()) == ["4.22.1"]
    assert "not in the plan" in run.findings("cluster_role")["ocm/assisted-service"]["remedy"]
    assert (play("remediate", remediation_plan=plan).cluster["errors"], plane.writes()) == ([], [])


def test_a_stale_plan_and_one_for_another_cluster_are_refused_with_no_write(plane, api, play, plan):
    def refusal(**variables):
        run = play("remediate", remediation_plan=plan, remediation_fail_on_blockers="false", **variables)
        assert (run.code, plane.writes()) == (2, [])
        return run.cluster["errors"][0]

    assert "is for the target 4.22.1, and not for 4.22.2" in refusal(remediation_target_version="4.22.2")
    api.patch(gates.VERSION, {"spec": {"overrides": [{**gates.OVERRIDE, "name": "new", "unmanaged": True}]}})
    assert "is stale, so nothing was written. cluster_version_overrides version has changed" in refusal()
    gates.overrides(api)
    gates.manual_credentials(api)
    assert "cloud_credentials cluster has changed or been made anew" in refusal()
    api.patch(gates.VERSION, {"spec": {"clusterID": "another"}})
    assert "is for another cluster. This one's id is another" in refusal()


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_a_plan_covers_drivers_and_what_follows_from_the_migration(plane, api, play, node):
    faults.mutating_scc(api)
    node.install("lab.invalid/nfs", "shell.sh")
    node.mount("lab.invalid/nfs", "nfs4")
    common = {"hosts": {"nodes": {node.name: node.variables}}, "remediation_oc": plane.directory / "oc-3.6"}
    plan = play("assess", flexvolume_run_init="true", **common).report["plan"]["path"]
    original = node.executable("lab.invalid/nfs").read_text()
    node.write("lab.invalid/nfs", f"{original}# newer\n")
    files = node.files()
    run = play("remediate", remediation_plan=plan, **common)
    assert ("is stale" in run.cluster["errors"][0], plane.writes(), node.files()) == (True, [], files)
    node.write("lab.invalid/nfs", original)
    run = play("remediate", remediation_plan=plan, **common)
    assert (run.code, [finding["status"] for finding in run.cluster["findings"]]) == (0, ["fixed", "fixed"])


def test_a_waiver_holds_a_fix_back_and_makes_the_cluster_ready(plane, api, play, tmp_path):
    faults.acm_hub(api)
    (tmp_path / "waivers.yml").write_text(
        "- {rule: cluster_role, object: 'ocm/*', reason: The hub is being retired, expiry: 2999-12-31}\n"
        "- {rule: cluster_role, object: 'other/*', reason: Not here, expiry: 31 Dec 2999}\n"
        "- {rule: cluster_role, object: '*', reason: Last year's, expiry: 2020-01-01}\n"
    )
    run = play("remediate", remediation_waivers="waivers.yml")
    assert (run.code, run.statuses("cluster_role"), plane.writes()) == (0, {"ocm/assisted-service": "waived"}, [])
    assert [waiver["status"] for waiver in run.cluster["waivers"]] == ["used", "unused", "expired"]
    assert ("other/* is unused" in run.output, "* expired on 2020-01-01" in run.output) == (True, True)
