"""The commands under `Next`, pasted into a new shell at a later time."""

import pytest
import yaml

from lab import drains, faults, gates, playbooks

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
RULE = "cluster_version_overrides"
OTHER_ID = "00000000-0000-4000-8000-00000000000b"


def paste(command, directory, kubeconfig="/nonexistent"):
    return playbooks.paste(command, directory, {"KUBECONFIG": str(kubeconfig)})


def test_after_a_gather_no_command_writes_to_another_cluster(plane, api, tmp_path):
    gates.overrides(api)
    node = api.create("/api/v1/nodes", {"metadata": {"name": "cordoned"}, "spec": {"unschedulable": True}})
    api.put("/api/v1/nodes/cordoned/status", {**node, "status": {"conditions": [gates.condition("Ready", True)]}})
    plane.oc("adm", "inspect", "clusterversions,machineconfigpools,nodes", f"--dest-dir={tmp_path}/gather")
    # A new node is taken to be still joining.
    (saved,) = (tmp_path / "gather").rglob("cordoned.yaml")
    saved.write_text(saved.read_text().replace(node["metadata"]["creationTimestamp"], "2020-01-01T00:00:00Z"))
    run = playbooks.run("assess", tmp_path, remediation_must_gather="gather", remediation_only=f"{RULE},node_not_ready")
    fix, uncordon = run.cluster["next"][0]["command"], run.findings("node_not_ready")["cordoned"]["commands"][0]["line"]

    def become(cluster_id):
        version = api.get(gates.VERSION)
        api.put(gates.VERSION, {**version, "spec": {**version["spec"], "clusterID": cluster_id}})
        plane.mark()

    become(OTHER_ID)
    refused = [paste(command, tmp_path, plane.kubeconfig) for command in (fix, uncordon)]
    assert ([bool(done.code) for done in refused], plane.writes()) == ([True, True], [])
    assert all(each in refused[0].cluster["errors"][0] for each in (OTHER_ID, run.cluster["id"]))

    become(run.cluster["id"])
    assert paste(uncordon, tmp_path, plane.kubeconfig).code == 0
    assert not api.get("/api/v1/nodes/cordoned")["spec"].get("unschedulable")
    api.delete("/api/v1/nodes/cordoned")
    assert paste(fix, tmp_path, plane.kubeconfig).statuses(RULE) == {"version": "fixed"}


def test_a_fault_that_came_after_the_assessment_is_not_fixed(api, play, tmp_path):
    gates.overrides(api)
    run = play("assess", remediation_only=f"{RULE},admin_ack", remediation_approve=f"admin_ack:{gates.GATE}")
    gates.gate(api)
    done = paste(run.cluster["next"][0]["command"], tmp_path)
    assert (done.statuses(RULE), done.statuses("admin_ack")) == ({"version": "fixed"}, {gates.GATE: "open"})
    assert "remediation_fixes" not in done.cluster["next"][0]["command"]


def test_a_findings_own_command_makes_no_other_fix_though_none_needs_approval(play_on_node, node, tmp_path):
    faults.drivers(node)
    chosen, *others = play_on_node("assess").findings("flexvolume_relabel").values()
    done = paste(chosen["command"], tmp_path)
    assert done.statuses("flexvolume_relabel") == {chosen["object"]: "fixed", **{f["object"]: "open" for f in others}}
    assert len(others) == 3


def test_the_printed_restore_waits_and_keeps_lasting_fixes(api, play, tmp_path):
    gates.overrides(api)
    drains.dead_webhook(api)
    (tmp_path / "called-off.yml").write_text("remediation_restore_now: true\nremediation_restore_timeout: 1\n")
    rules = f"{RULE},webhook_unreachable"
    run = play("remediate", "-e", "@called-off.yml", remediation_only=rules, remediation_approve="*")
    before = faults.records(api)
    assert (len(run.cluster["unrestored"]), len(run.cluster["lasting"])) == (1, 1)
    paste(run.cluster["next"][-1]["command"], tmp_path)
    assert faults.records(api) == before
    paste(f"{run.cluster['next'][-1]['command']} -e remediation_restore_now=true", tmp_path)
    assert len(faults.records(api)) == 1
    assert [entry["unmanaged"] for entry in api.get(gates.VERSION)["spec"]["overrides"]] == [False]


def test_the_variables_of_an_import_are_carried_on(plane, api, tmp_path):
    gates.overrides(api)
    gates.gate(api)
    waiver = f"[{{rule: admin_ack, object: {gates.GATE}, reason: !unsafe '{{{{ 6 * 7 }}}}', expiry: 2999-01-01}}]"
    given = {
        "lab": str(plane.kubeconfig),
        "remediation_kubeconfig": "{{ lab }}",
        "remediation_only": [RULE, "admin_ack"],
    }
    own = [{"ansible.builtin.import_playbook": "ocp_upgrade.remediation.assess", "vars": given}]
    (tmp_path / "own.yml").write_text(f"{yaml.dump(own)}    remediation_waivers: {waiver}\n")
    run = playbooks.run("own.yml", tmp_path)
    done = paste(run.cluster["next"][0]["command"], tmp_path)
    assert (done.code, done.statuses(RULE)) == (0, {"version": "fixed"})
    assert sorted(rule for rule, state in done.cluster["rules"].items() if state != "skipped") == ["admin_ack", RULE]
    assert [(each["status"], each["reason"]) for each in done.cluster["waivers"]] == [("used", "{{ 6 * 7 }}")]


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"remediation_cluster_id": ""}, "is set, but empty"),
        ({"remediation_fixes": "shop/db"}, "is not of the form rule:object"),
        ({"remediation_fixes": "pdb_block_drain:shop/db"}, "Did you mean pdb_blocks_drain?"),
    ],
)
def test_a_limit_that_would_not_hold_is_refused(plane, play, variables, said):
    assert (said in play("remediate", **variables).cluster["errors"][0], plane.writes()) == (True, [])
