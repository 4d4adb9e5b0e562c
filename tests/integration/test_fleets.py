"""Several clusters in one run, through ansible-runner too, and as a user with the shipped roles alone."""

import ansible_runner
import pytest

from lab import drains, faults, gates, in_process, operators, playbooks
from lab.fault_proxy import FaultProxy, is_write, status
from lab.processes import reserved_port
from lab.shipped_roles import guest_with
from lab.standins import crds
from lab.standins.image_pruner import ImagePruner

RELEASE = "4.21"
OVERRIDES = {"remediation_only": "cluster_version_overrides", "remediation_approve": "*"}


@pytest.fixture
def other(planes):
    plane = planes("4.9")
    crds.set_cluster_version(plane.api, "4.9.11")
    faults.forget_records(plane.api)
    plane.mark()
    return plane


@pytest.mark.older_release
def test_a_fleet_of_three_with_one_down_gives_one_report_and_its_verdicts_to_awx(plane, api, other, tmp_path):
    gates.overrides(api)
    down = plane.write_kubeconfig(tmp_path / "down", port=reserved_port())
    kubeconfigs = {"down": down, "new": plane.kubeconfig, "old": other.kubeconfig}
    hosts = playbooks.local(**{name: {"remediation_kubeconfig": path} for name, path in kubeconfigs.items()})
    command = playbooks.command("assess", tmp_path)
    settings = {**command["env"], "KUBECONFIG": "/nonexistent"}
    del settings["ANSIBLE_INVENTORY"]
    run = ansible_runner.run(
        private_data_dir=str(tmp_path),
        playbook="ocp_upgrade.remediation.assess",
        inventory={"clusters": {"hosts": hosts}},
        extravars={"remediation_only": "cluster_version_overrides,pdb_blocks_drain"},
        envvars=settings,
    )
    (stats,) = (event["event_data"] for event in run.events if event["event"] == "playbook_on_stats")
    verdicts = {"down": "unknown", "new": "blocked", "old": "ready"}
    assert (run.rc, stats["artifact_data"]["remediation_verdicts"]) == (2, verdicts)
    report = playbooks.report_in(tmp_path)
    assert {cluster["name"]: cluster["verdict"] for cluster in report["clusters"]} == verdicts
    assert [cluster["version"] for cluster in report["clusters"]] == [None, "4.21.3", "4.9.11"]
    assert "Fleet: 1 blocked, 1 unknown, 1 ready as far as checked" in run.stdout.read()


@pytest.mark.older_release
def test_the_canary_goes_first_and_its_failure_stops_the_rest(plane, api, play, other, tmp_path, request):
    for each in (api, other.api):
        gates.overrides(each)
    proxy = FaultProxy(other, tmp_path / "canary")
    request.addfinalizer(proxy.stop)
    hosts = playbooks.local(
        prod={"remediation_kubeconfig": plane.kubeconfig}, test={"remediation_kubeconfig": proxy.kubeconfig}
    )
    fleet = {"hosts": {"clusters": hosts, "canary": {"test": {}}}, "remediation_kubeconfig": None, **OVERRIDES}

    proxy.inject(lambda method, path, _: status(403) if method == "PATCH" else None)
    run = play("remediate", **fleet)
    assert (run.code, plane.writes()) == (2, [])
    assert run.report["clusters"][0]["notes"][0] == "Nothing was written here: the run stopped at the failure on test."

    seen_at_its_write = []
    proxy.inject(lambda method, path, _: seen_at_its_write.extend(plane.writes()) if is_write(method, path) else None)
    run = play("remediate", **fleet)
    assert (run.code, seen_at_its_write) == (0, [])
    assert [cluster["findings"][0]["status"] for cluster in run.report["clusters"]] == ["fixed", "fixed"]


def test_each_shipped_role_suffices(untouched_plane, tmp_path):
    plane = untouched_plane(RELEASE)
    api = plane.api
    drains.start_controller(plane)
    drains.workload(api)
    drains.budget(api, minAvailable=1)
    for plant in (gates.cgroup_v1, gates.manual_credentials, gates.overrides, gates.failed_pruner, gates.failed_unpack):
        plant(api)
    gates.gate(api, "ack-4.18-kube-1.32-api-removals-in-4.19")
    gates.pool(api, "master", paused=True)
    gates.invalid_references(plane)
    plane.own(ImagePruner(api))
    operators.denied_agent(plane)
    faults.acm_hub(api)
    drains.dead_webhook(api)

    def play(playbook, kubeconfig, **variables):
        run = in_process.run(plane, playbook, tmp_path, remediation_kubeconfig=kubeconfig, **variables)
        assert run.cluster["errors"] == [], run.output
        return run.cluster

    expected = play("assess", plane.kubeconfig)["findings"]
    found = play("assess", guest_with(plane, "assess", tmp_path))["findings"]
    assert len(expected) == 11
    assert [{**finding, "command": None} for finding in found] == [{**finding, "command": None} for finding in expected]
    for request_ in ("get secrets", "patch poddisruptionbudgets", "create configmaps"):
        assert (
            plane.oc("auth", "can-i", *request_.split(), "-n", "kube-system", "--as=guest", "--as-group=guests").stdout
            == "no\n"
        )

    assert plane.oc("delete", "-f", tmp_path / "roles.yaml").returncode == 0
    entries = [approval["entry"] for finding in found for approval in finding["approvals"]]
    guest = guest_with(plane, "remediate", tmp_path)
    cluster = play("remediate", guest, remediation_approve=entries, remediation_skip="cluster_role")
    assert [finding["status"] for finding in cluster["findings"]] == ["fixed"] * 9
    cluster = play("remediate", guest_with(plane, "grant", tmp_path), remediation_approve=entries)
    assert (cluster["verdict"], len(cluster["findings"])) == ("ready", 2)
    play(
        "restore", guest, remediation_only=list({finding["rule"] for finding in found}), remediation_restore_now="true"
    )
    assert faults.records(api) == []
