"""What the terminal shows, with the callback `summary` and without it."""

import json
import re

import pytest

from lab import gates, playbooks
from lab.playbooks import ROOT

RELEASE = "4.21"
pytestmark = pytest.mark.usefixtures("cleared_afterwards")
RULE = "cluster_version_overrides"
QUIET = {"ANSIBLE_STDOUT_CALLBACK": "ocp_upgrade.remediation.summary"}
ANSIBLES_OWN = re.compile(r"^(PLAY|TASK|ok:|changed:|skipping|included:|fatal:|\[ERROR|NO MORE)", re.M)


def test_assess_skips_nothing_with_the_default_callback(plane, api, play):
    hosts = playbooks.local(**{name: {"remediation_kubeconfig": plane.kubeconfig} for name in "ab"})
    for fleet in ({}, {"hosts": {"clusters": hosts}, "remediation_kubeconfig": None}):
        output = play("assess", remediation_only=RULE, **fleet).output
        assert ("skipping" in output, output.count("TASK [")) == (False, 3)


def test_the_answer_is_the_last_thing_on_the_screen(api, play):
    gates.overrides(api)
    run = play("assess", environment=QUIET, remediation_only=RULE)
    assert (run.code, ANSIBLES_OWN.findall(run.output)) == (2, [])
    assert ("runs OpenShift 4.21" in run.output, "BLOCKED" in run.output) == (True, True)
    assert "upgrade-report/report.html" in run.output.strip().split("\n")[-1]


def test_a_real_error_is_shown_plainly(api, play):
    run = play("remediate", environment=QUIET, remediation_target_version="soon")
    assert (run.code, ANSIBLES_OWN.findall(run.output)) == (2, [])
    assert run.output.strip().split("\n")[-1].startswith("Error: remediation_target_version: 'soon'")


def test_a_run_that_matches_no_host_says_so(tmp_path):
    hosts = {"clusters": playbooks.local(prod={}), "web": playbooks.local(web1={})}
    assert (
        "No host was matched" in playbooks.run("assess", tmp_path, "-l", "web", hosts=hosts, environment=QUIET).output
    )


@pytest.mark.parametrize("core", ["oldest", "newest"])
def test_diffs_and_a_users_own_tasks_and_failures_are_shown(api, play, tmp_path, core):
    gates.overrides(api)
    tasks = [
        {"name": "Mine before", "ansible.builtin.debug": {"msg": "{{ item }}"}, "loop": ["first item"]},
        {"name": "Mine skipped", "ansible.builtin.debug": {}, "when": False},
        {"ansible.builtin.import_role": {"name": f"ocp_upgrade.remediation.{RULE}"}},
        {"name": "Mine after", "ansible.builtin.fail": {"msg": "my own failure"}},
    ]
    own = [{"name": "My play", "hosts": "localhost", "gather_facts": False, "tasks": tasks}]
    (tmp_path / "own.yml").write_text(json.dumps(own))
    ansible = ROOT / ".venv" / f"ansible-{core}" / "bin"
    run = play("own.yml", "--check", "--diff", environment=QUIET, ansible=ansible, remediation_approve="*")
    *mine, of_diff, last = re.findall(r"^TASK \[(.*)\]", run.output, re.M)
    assert (mine, of_diff.startswith("ocp_upgrade"), last) == (["Mine before", "Mine skipped"], True, "Mine after")
    shown = ("PLAY [My play]", "first item", "skipping", "+++ after", "my own failure", "PLAY RECAP")
    assert (run.code, [part for part in shown if part not in run.output]) == (2, [])
    # ansible-core 2.16 warns of the task with which it checks any role's arguments.
    assert run.output.count("DEPRECATION") == run.output.count("Using a mapping for `action`")
