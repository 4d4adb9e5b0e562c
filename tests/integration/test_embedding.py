"""The roles in a user's own playbook, and a workflow of jobs as AWX runs one."""

import json

import ansible_runner
import pytest
import yaml

from lab import faults, gates, playbooks

RELEASE = "4.21"
pytestmark = pytest.mark.usefixtures("cleared_afterwards")
RULE = "cluster_version_overrides"


def test_each_role_leaves_its_result_for_the_next_task(api, play, tmp_path):
    def step(role, **variables):
        keep = {"content": "{{ remediation_result | to_json }}", "dest": str(tmp_path / f"{role}.json")}
        name = f"ocp_upgrade.remediation.{role}"
        return [{"ansible.builtin.include_role": {"name": name}, "vars": variables}, {"ansible.builtin.copy": keep}]

    gates.overrides(api)
    before = api.get(gates.VERSION)["spec"]
    tasks = [*step("assess"), *step(RULE, remediation_approve="*"), *step("restore", remediation_restore_now=True)]
    (tmp_path / "own.yml").write_text(yaml.dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    assert play("own.yml", remediation_only=RULE).code == 0
    results = [json.loads((tmp_path / f"{role}.json").read_text()) for role in ("assess", RULE, "restore")]
    assert [(result["verdict"], result["findings"][0]["status"]) for result in results] == [
        ("blocked", "open"),
        ("ready", "fixed"),
        ("blocked", "open"),
    ]
    assert (api.get(gates.VERSION)["spec"], faults.records(api)) == (before, [])


def test_the_plan_goes_from_job_to_job_as_an_artifact(plane, api, tmp_path):
    def job(playbook, **variables):
        """Each has a directory of its own, as each job has a pod."""
        (directory := tmp_path / playbook).mkdir()
        run = ansible_runner.run(
            private_data_dir=str(directory),
            playbook=f"ocp_upgrade.remediation.{playbook}",
            extravars={"remediation_kubeconfig": str(plane.kubeconfig), **variables},
            envvars={**playbooks.command(playbook, directory)["env"], "KUBECONFIG": "/nonexistent"},
        )
        (stats,) = (event["event_data"] for event in run.events if event["event"] == "playbook_on_stats")
        return run.rc, stats["artifact_data"], playbooks.report_in(directory)["clusters"][0]

    gates.overrides(api)
    plane.mark()
    rules = {"remediation_only": f"{RULE},admin_ack", "remediation_fail_on_blockers": False}
    code, artifacts, _ = job("assess", remediation_approve=f"{RULE}:*,admin_ack:*", **rules)
    kinds = [name.partition("_of_")[0] for name in sorted(artifacts)]
    assert (code, plane.writes()) == (0, [])
    assert kinds == ["remediation_plan", "remediation_plan", "remediation_result", "remediation_verdicts"]

    code, _, cluster = job("remediate", **artifacts, **rules)
    assert (code, [(found["rule"], found["status"]) for found in cluster["findings"]]) == (0, [(RULE, "fixed")])
