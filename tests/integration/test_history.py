"""What the report directory keeps from run to run, and the pages for teams."""

import json
import shutil

import pytest

from lab import drains, gates, playbooks
from lab.processes import reserved_port

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
RULES = {"remediation_only": "admin_ack,cluster_version_overrides"}


def differences(run):
    return [[name["rule"] for name in run.cluster["since_baseline"][key]] for key in ("new", "gone")]


def test_each_run_is_kept_and_compared_with_the_last_or_with_a_baseline(api, play, tmp_path):
    root = tmp_path / "upgrade-report"
    gates.overrides(api)
    first = play("assess", **RULES)
    shutil.copy(root / "report.json", tmp_path / "before.json")

    gates.gate(api)
    second = play("assess", **RULES)
    assert differences(second) == [["admin_ack"], []]
    assert {found["rule"]: found["first_seen"] for found in second.cluster["findings"]} == {
        "cluster_version_overrides": first.cluster["time"],
        "admin_ack": second.cluster["time"],
    }

    api.patch(gates.VERSION, {"spec": {"overrides": None}})
    third = play("assess", remediation_baseline="before.json", remediation_history="2", **RULES)
    assert differences(third) == [["admin_ack"], ["cluster_version_overrides"]]
    kept = [json.loads(path.read_text()) for path in sorted(root.glob("history/*/report.json"))]
    assert kept == [second.report, third.report]

    # A rule that did not run has seen nothing go.
    assert differences(play("assess", remediation_only="cluster_version_overrides")) == [[], []]


def test_a_limit_does_not_shrink_the_fleets_page(plane, api, play, tmp_path):
    gates.overrides(api)
    down = plane.write_kubeconfig(tmp_path / "down", port=reserved_port())
    hosts = playbooks.local(prod={"remediation_kubeconfig": plane.kubeconfig}, spare={"remediation_kubeconfig": down})
    fleet = {"hosts": {"clusters": hosts}, "remediation_kubeconfig": None, **RULES}
    assert "Fleet: 1 blocked, 1 unknown" in play("assess", **fleet).output
    assert play("assess", "--limit", "spare", **fleet).cluster["name"] == "spare"
    page = (tmp_path / "upgrade-report" / "report.md").read_text()
    assert page.startswith("# Fleet: 1 blocked, 1 unknown")
    assert "| Read 20" in next(line for line in page.split("\n") if "[prod]" in line)


def test_a_team_gets_its_own_findings_and_nobody_elses(plane, api, play, tmp_path):
    drains.start_controller(plane)
    drains.workload(api)
    drains.budget(api, minAvailable=1)
    gates.overrides(api)
    api.patch("/api/v1/namespaces/shop", {"metadata": {"annotations": {"lab.invalid/team": "../Web shop"}}})
    chosen = {"remediation_only": "pdb_blocks_drain,cluster_version_overrides"}
    run = play("assess", remediation_owner_label="lab.invalid/team", **chosen)
    budget = run.findings("pdb_blocks_drain")["shop/db"]
    assert (budget["namespaces"], budget["owners"]) == (["shop"], ["../Web shop"])
    (page,) = (tmp_path / "upgrade-report" / "teams").iterdir()
    text = page.read_text()
    assert ("shop/db" in text, "override" in text) == (True, False)
    assert text.index("What to do") < text.index("The administrators' workaround")

    drains.budget(api, maxUnavailable=1)
    play("assess", remediation_owner_label="lab.invalid/team", **chosen)
    assert not page.exists()


def test_everything_is_private_unless_a_mode_says_otherwise(api, play, tmp_path):
    def modes():
        return {oct(path.stat().st_mode)[-3:] for path in (root, *root.rglob("*"))}

    root = tmp_path / "upgrade-report"
    gates.overrides(api)
    play("assess", "-e", "remediation_report_mode=640", remediation_approve="cluster_version_overrides:*", **RULES)
    assert modes() == {"640", "750"}
    play("assess", **RULES)
    assert modes() == {"600", "700"}
