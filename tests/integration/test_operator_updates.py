"""A capped operator is updated by the playbooks, on the real API server, by a user with only the shipped role."""

import json

import pytest

from lab import capped, faults
from lab.processes import wait_for
from lab.shipped_roles import guest_with

RELEASE = "4.21"
pytestmark = pytest.mark.in_process


def test_the_update_is_previewed_reviewed_made_and_never_taken_back(plane, api, play, tmp_path):
    capped.plant(olm := capped.start(plane, "4.21", "4.22"))
    settings = {
        "remediation_kubeconfig": guest_with(plane, "remediate", tmp_path),
        "remediation_only": "olm_max_version,olm_stuck,operator_not_upgradeable",
        "remediation_catalogs": capped.catalog_files(olm, tmp_path),
        "olm_max_version_timeout": "60",
    }
    assert capped.is_refused(api)

    preview = play("remediate", "--check", "--diff", remediation_approve=capped.APPROVAL, **settings)
    changes = preview.findings("olm_max_version")["ledger/db.v1.1.0"]["changes"]
    assert [(own["status"], "cannot be undone" in own["back_out"]) for own in changes] == [
        ("planned", False),
        ("planned", True),
        ("planned", True),
    ]
    assert (plane.writes(), "+spec.channel: stable-2" in preview.output.replace('"', "").replace("    ", "")) == (
        [],
        True,
    )

    play("assess", remediation_approve=capped.APPROVAL, remediation_target_version="5.0", **settings)
    plan = (tmp_path / "upgrade-report" / "plan.json").rename(tmp_path / "reviewed.json")
    assert json.loads(plan.read_text())["clusters"][0]["in_advance"] == [capped.APPROVAL]

    run = play("remediate", remediation_plan=plan, **settings)
    assert run.cluster["errors"] == []
    assert run.statuses("olm_max_version") == {"ledger/db.v1.1.0": "fixed", "ledger/db.v2.0.0": "open"}
    wait_for(lambda: not capped.is_refused(api), "OLM to allow the next release")

    again = play("remediate", remediation_approve=capped.APPROVAL, **settings)
    assert (again.code, plane.writes(), capped.csvs(api)) == (0, [], {"db.v2.0.0": "Succeeded"})

    assert play("restore", remediation_restore_now="true", **settings).code == 0
    spec = api.get(capped.SUBSCRIPTION)["spec"]
    assert (spec["channel"], spec["installPlanApproval"], faults.records(api)) == ("stable-2", "Automatic", [])
