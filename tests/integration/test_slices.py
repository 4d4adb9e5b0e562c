"""A fleet whose jobs AWX has sliced, and the playbook `report`, which puts it together again."""

import json
import resource
import subprocess

import ansible_runner
import pytest

from lab import gates, playbooks, warm_ansible
from lab.processes import reserved_port

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
RULE = "cluster_version_overrides"


def job(directory, playbook, hosts, **variables):
    """Each has a directory of its own, as each job has a pod."""
    directory.mkdir(parents=True)
    settings = {**playbooks.command(playbook, directory)["env"], "KUBECONFIG": "/nonexistent"}
    del settings["ANSIBLE_INVENTORY"]
    settings["ANSIBLE_CONFIG"] = str(warm_ansible.CONFIGURATION)
    run = ansible_runner.run(
        private_data_dir=str(directory),
        playbook=f"ocp_upgrade.remediation.{playbook}",
        inventory={"clusters": {"hosts": hosts}},
        extravars={"awx_job_id": 7, **variables},
        envvars=settings | {"ANSIBLE_STDOUT_CALLBACK": "ocp_upgrade.remediation.summary"},
    )
    (stats,) = (event["event_data"] for event in run.events if event["event"] == "playbook_on_stats")
    with run.stdout as printed:
        return playbooks.Run(run.rc, printed.read(), playbooks.report_in(directory)), stats["artifact_data"]


def dealt(hosts, slices):
    """As AWX does: by name, and in turn."""
    return [{name: hosts[name] for name in sorted(hosts)[number::slices]} for number in range(slices)]


def test_the_plan_and_the_results_of_every_slice_reach_the_later_jobs(plane, api, tmp_path):
    gates.overrides(api)
    down = {"remediation_kubeconfig": plane.write_kubeconfig(tmp_path / "down", port=reserved_port())}
    hosts = playbooks.local(**{"eu-1": {"remediation_kubeconfig": plane.kubeconfig}, "eu_1": down, "us.2": down})
    rules, (first, last), handed_on = {"remediation_only": RULE}, dealt(hosts, 2), {}
    for name, members in (("first", first), ("last", last)):
        # The last to finish wins, by top-level name.
        handed_on |= job(tmp_path / name, "assess", members, remediation_approve="*", **rules)[1]
    assert handed_on["remediation_verdicts"] == {"eu_1": "unknown"}
    assert json.loads(handed_on["remediation_plan"])["clusters"] == []

    merged, published = job(tmp_path / "report", "report", hosts | playbooks.local(lost=down), **handed_on)
    verdicts = {"eu-1": "blocked", "eu_1": "unknown", "us.2": "unknown"}
    assert {cluster["name"]: cluster["verdict"] for cluster in merged.report["clusters"]} == verdicts
    assert (merged.code, published["remediation_verdicts"]) == (2, verdicts | {"lost": "unknown"})
    assert "Fleet: 1 blocked, 2 unknown, 1 not assessed" in merged.output
    assert "No report covers lost" in merged.output

    # A plan that someone has edited is not made whole again.
    one, struck_out = {"eu-1": hosts["eu-1"]}, json.dumps({"format": 1, "clusters": [ANOTHER]})
    plane.mark()
    refused, _ = job(tmp_path / "edited", "remediate", one, **handed_on | {"remediation_plan": struck_out}, **rules)
    assert ("is for another cluster" in refused.cluster["errors"][0], plane.writes()) == (True, [])

    fixed, _ = job(tmp_path / "remediate", "remediate", one, **handed_on, **rules)
    assert (fixed.code, list(fixed.statuses(RULE).values())) == (0, ["fixed"])
    assert fixed.report["plan"]["id"] == playbooks.report_in(tmp_path / "first")["plan"]["id"]
    assert "has no variable" not in fixed.output


ANOTHER = dict.fromkeys(("name", "id", "server"), "another") | {"approvals": [], "changes": []}
ANOTHER |= {"version": "4.20.1", "target_version": "4.21"}


def test_a_cluster_that_is_past_the_fleets_target_is_no_error_when_it_is_alone_in_its_slice(plane, tmp_path):
    alone = playbooks.local(ahead={"remediation_kubeconfig": plane.kubeconfig})
    run, _ = job(tmp_path / "slice", "assess", alone, remediation_target_version="4.20.9", remediation_only=RULE)
    assert (run.code, run.cluster["errors"], "already at or past 4.20.9" in run.output) == (0, [], True)


def test_files_of_this_release_and_of_earlier_ones_are_merged_and_the_bad_ones_named(api, play, tmp_path):
    gates.overrides(api)
    assessed = play("assess", remediation_only=RULE)
    (saved := tmp_path / "from support").mkdir()
    text = json.dumps(assessed.report)
    for name, content in (("a.json", text.encode("utf-16")), ("b.json", text.encode()), ("c.json", text[:99].encode())):
        (saved / name).write_bytes(content)
    for name, errors in (("d.json", 1), ("e.json", ["A part is lost."])):
        (saved / name).write_text(json.dumps(assessed.report | {"errors": errors}))
    sources = [str(saved), str(playbooks.ROOT / "tests/integration/made-by-*/report.json"), "absent"]
    run = playbooks.run("report", tmp_path, remediation_reports=sources, remediation_fail_on_blockers="false")
    assert run.code == 2
    assert assessed.cluster in run.report["clusters"]
    assert [cluster["name"] for cluster in run.report["clusters"]] == ["lab", "localhost"]
    (note,) = run.report["notes"]
    assert all(source in note for source in ("a.json", "b.json", "made-by-0.3.0"))
    damaged, edited, incomplete, absent = run.report["errors"]
    assert ("d.json is damaged" in edited, incomplete.endswith("e.json is incomplete: A part is lost.")) == (True, True)
    assert ("c.json is not a report.json" in damaged, "names absent, but there is no report" in absent) == (True, True)
    assert all("c.json" in (tmp_path / "upgrade-report" / f"report.{end}").read_text() for end in ("html", "md", "xml"))


def test_a_source_is_never_written_over(api, play, tmp_path):
    before = play("assess", remediation_only=RULE).report
    run = playbooks.finish(playbooks.command("report", tmp_path, remediation_reports="."))
    assert (run.code, run.report) == (2, before)
    assert "Set remediation_report_dir to another directory" in run.output


def test_a_thousand_clusters_are_merged_in_under_30_cpu_seconds(api, play, tmp_path):
    gates.overrides(api)
    gates.gate(api)
    report = play("assess").report
    assert len(report["clusters"][0]["findings"]) > 1
    (tmp_path / "many").mkdir()
    for name in (f"site-{number}" for number in range(1000)):
        own = report | {"clusters": [report["clusters"][0] | {"name": name, "id": name}]}
        (tmp_path / "many" / f"{name}.json").write_text(json.dumps(own))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = playbooks.command("report", tmp_path, remediation_reports="many")
    done = subprocess.run(**command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert "Fleet: 1000 blocked" in done.stdout
    assert len(list(tmp_path.glob("upgrade-report/clusters/*.html"))) == 1000
    print("CPU seconds:", seconds := sum(after[:2]) - sum(before[:2]))
    assert seconds < 30
