"""A printed command does what the summary lists, and nothing else."""

import json
import shlex
from dataclasses import replace

import pytest

from lab.cases import CASES
from lab.cases.objects import PATH
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.journal.events import Decided, Failed, FindingName, Opened, UpdateRun
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.findings import Approval, Command
from plugins.plugin_utils.model.playbooks import ASSESS, REMEDIATE, RESTORE, UPGRADE
from plugins.plugin_utils.report import full_summary, markdown, next_steps, page, short_summary
from plugins.plugin_utils.report.next_command import CommandLine
from plugins.plugin_utils.verdict import assessment

RULE = "cluster_version_overrides"
LINE = CommandLine({}, [], ASSESS, cluster_ids=["a"])


@pytest.fixture
def answer(filled):
    return decision(RULES[RULE], filled(RULE, PATH, **CASES[RULE][1]))


@pytest.fixture
def planned(answer):
    """A fix that needs no approval."""
    (offer,) = answer.findings

    def finding(name, **fields):
        own = {"object": name, "summary": f"About {name}.", "cautions": [f"Mind {name}."], **fields}
        return replace(offer, changes=offer.proposed, proposed=[], approvals=[], **own)

    return finding


@pytest.fixture
def assessed(answer):
    def report(*findings, plan=""):
        events = [Opened("c", "", None, {}), Decided([replace(answer, findings=list(findings))])]
        whole = assessment.report([events], ASSESS, check_mode=False)
        next_steps.add(whole.clusters[0], LINE, ASSESS, plan)
        return whole

    return report


def variables(command):
    return dict(word.split("=", 1) for word in shlex.split(command) if word.startswith("remediation_"))


def test_a_fix_that_needs_no_approval_is_listed_with_its_caution_in_every_format(assessed, answer, planned):
    report = assessed(*answer.findings, planned("minor", effect="advice", blocking=False))
    (cluster,) = report.clusters
    assert [(variables(step.command)["remediation_fixes"], step.has_cautions) for step in cluster.next] == [
        (f"{RULE}:minor", True),
        (f"{RULE}:minor,{RULE}:version", True),
    ]
    texts = (
        short_summary.render(cluster, ASSESS),
        full_summary.render(cluster, ASSESS),
        markdown.render(report),
        page.render(report),
    )
    assert all("Mind minor" in text and cluster.next[1].command in text for text in texts)
    assert [variables(f.command)["remediation_fixes"] for f in cluster.findings] == [f"{RULE}:version", f"{RULE}:minor"]


@pytest.mark.parametrize("fields", [{}, {"blocking": False, "effect": "advice"}, {"summary": "Alike."}])
def test_the_terminal_has_no_command_for_fixes_that_it_has_no_room_for(assessed, planned, fields):
    (cluster,) = assessed(*(planned(f"n{number}", **fields) for number in range(30)), plan="plan.json").clusters
    assert "ansible-playbook" not in short_summary.render(cluster, ASSESS)
    assert all(text in full_summary.render(cluster, ASSESS) for text in (cluster.next[0].command, "Mind n29."))


def test_an_offer_that_is_out_of_sight_is_not_approved(assessed, answer):
    offers = (
        replace(answer.findings[0], object=f"n{n}", summary=f"{n}", approvals=[Approval(f"{n}")]) for n in range(30)
    )
    assert "ansible-playbook" not in short_summary.render(assessed(*offers).clusters[0], ASSESS)


def test_a_planned_fix_is_not_folded_into_its_cause(assessed, answer, planned):
    (cluster,) = assessed(*answer.findings, planned("symptom", symptom_of=(f"{RULE}:version",))).clusters
    assert cluster.next[0].fixes == [FindingName(RULE, "symptom")]


def test_a_fleets_command_comes_after_its_fixes_and_their_cautions(assessed, planned):
    clusters = [replace(assessed(planned(name)).clusters[0], name=name) for name in ("east", "west")]
    *said, last = next_steps.of_fleet(clusters, replace(LINE, cluster_ids=["a", "b"]), "")
    assert said[0].text.startswith("Planned on east, west: east: Remove the unmanaged overrides")
    assert [step.text for step in said[1:]] == ["Caution: Mind east.", "Caution: Mind west."]
    assert variables(last.command)["remediation_cluster_id"] == "a,b"


@pytest.mark.parametrize(
    ("name", "value", "playbook"),
    [
        ("remediation_restore_now", "true", RESTORE),
        ("remediation_only", RULE, RESTORE),
        ("remediation_resume_pools", "worker", UPGRADE),
        ("remediation_fixes", f"{RULE}:version", REMEDIATE),
        ("remediation_fixes", f"{RULE}:version", ASSESS),
    ],
)
def test_what_was_meant_for_one_run_is_not_carried_on(name, value, playbook):
    def carried(*extras):
        return variables(CommandLine({"extra_vars": extras}, [], playbook, defined=[name]).running(playbook))

    assert carried(f"{name}={value}") == carried(json.dumps({name: value})) == {}
    assert carried("@vars.yml") == carried() == carried(f"{name}=") == {name: ""}


def test_the_assessment_after_a_restore_is_not_limited_to_the_rule_that_was_undone():
    line = CommandLine({"extra_vars": [f"remediation_only={RULE}"]}, [], RESTORE, defined=["remediation_only"])
    assert variables(line.running(ASSESS)) == {}


def test_a_fix_is_not_said_to_have_no_caution_if_its_finding_shows_one(assessed, answer):
    def offer(name, **fields):
        return replace(answer.findings[0], object=name, summary=name, approvals=[Approval(name)], **fields)

    (cluster,) = assessed(offer("plain"), offer("budget", cautions=["Mind it."])).clusters
    assert [(variables(step.command)["remediation_approve"], step.has_cautions) for step in cluster.next] == [
        ("plain", False),
        ("plain,budget", True),
    ]


def test_the_command_of_a_note_is_a_step_once_the_cluster_is_ready(answer):
    start = Command.oc("To start, run", "adm upgrade")
    for findings, last in (([], "oc adm upgrade"), (answer.findings, "ansible-playbook")):
        decided = Decided([replace(answer, findings=findings, state="clear", commands=[start])])
        next_steps.add(cluster := assessment.cluster([Opened("c", "", None, {}), decided]), LINE, ASSESS, "")
        assert cluster.next[-1].command.startswith(last)


def test_restore_does_not_skip_a_change_that_it_is_said_to_put_back():
    line = CommandLine({"extra_vars": ("remediation_skip=a,b",)}, [], REMEDIATE, skipped=["a", "b"])
    assert variables(line.running(RESTORE, restoring=["a"])) == {"remediation_skip": "b"}


def after_a_window(*errors):
    run = UpdateRun("4.18.1", ["4.18.2"], "stopped", window="ended")
    cluster = assessment.cluster([Opened("c", "", None, {}), run, *map(Failed, errors)], UPGRADE)
    typed = ["remediation_window_end=2027-03-31T05:00Z", "remediation_resume_pools=gpu remediation_plan=plan.json"]
    next_steps.add(cluster, CommandLine({"extra_vars": typed}, [], UPGRADE, cluster_ids=["a"]), UPGRADE, "")
    return cluster


def test_the_end_of_a_window_is_nothing_to_correct():
    cluster = after_a_window("The maintenance window has ended.")
    text = short_summary.render(cluster, UPGRADE)
    assert (cluster.verdict, text.split("\n")[0]) == ("unknown", "Cluster c: STOPPED AT THE END OF THE WINDOW")
    assert ("The maintenance window has ended. To go on" in text, "Correct" in text) == (True, False)
    assert cluster.next[0].command == (
        "ansible-playbook ocp_upgrade.remediation.upgrade_control_plane "
        "-e 'remediation_resume_pools=gpu remediation_plan=plan.json' -e remediation_cluster_id=a "
        "-e remediation_window_end=YYYY-MM-DDTHH:MM+HH:MM"
    )


def test_an_error_after_the_end_of_a_window_is_still_one():
    text = short_summary.render(after_a_window("The maintenance window has ended.", "The undo failed."), UPGRADE)
    assert (text.split("\n")[0], "Correct the error" in text) == ("Cluster c: UNKNOWN", True)
