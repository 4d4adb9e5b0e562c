"""What the catalogue's common test cannot show: credentials that stay hidden, and a change that comes off early."""

from lab import faults, playbooks
from lab.catalogue import ENTRIES
from lab.catalogue.configuration import MONITORING, VIRTUALIZATION
from lab.standins import crds


def player(plane, entry, directory):
    entry.plant(plane)
    variables = {"remediation_kubeconfig": plane.kubeconfig, "remediation_only": entry.rule}
    approved = {"remediation_approve": "*", "remediation_target_version": entry.versions[1]}
    run = playbooks.run("remediate", directory, "--diff", "-vvv", **variables, **approved)
    assert (run.code, entry.is_cured(plane)) == (0, True), run.output
    return run, lambda: playbooks.run("restore", directory, "--diff", "-vvv", **variables)


def edit(plane, path, **fields):
    plane.api.put(path, plane.api.get(path) | fields)


def test_a_token_is_never_shown_and_a_later_edit_is_never_overwritten(untouched_plane, tmp_path):
    plane = untouched_plane("4.21")
    fixed, restore = player(plane, ENTRIES["monitoring_config"], tmp_path)
    edited = {"config.yaml": plane.api.get(MONITORING)["data"]["config.yaml"] + "http: {}\n"}
    edit(plane, MONITORING, data=edited)
    refused = restore()
    assert refused.code != 0
    assert "data.config.yaml of cluster-monitoring-config was changed by someone else" in refused.output
    assert (plane.api.get(MONITORING)["data"], len(faults.records(plane.api))) == (edited, 1)
    written = "".join(file.read_text(errors="replace") for file in tmp_path.rglob("*") if file.is_file())
    assert "remove grafana" in written
    assert "hunter2" not in fixed.output + refused.output + written


def test_workload_updates_come_back_after_the_control_plane_and_before_the_pools(untouched_plane, tmp_path):
    plane, entry = untouched_plane("4.21"), ENTRIES["vm_workload_updates"]
    _, restore = player(plane, entry, tmp_path)
    crds.set_cluster_version(plane.api, "4.22.1")
    edit(plane, VIRTUALIZATION, status={"versions": [{"name": "operator", "version": "4.21.4"}]})
    early = restore()
    assert (early.code != 0, entry.is_cured(plane)) == (True, True)
    assert "Its operator has not finished updating to 4.22" in early.output

    edit(plane, VIRTUALIZATION, status={"versions": [{"name": "operator", "version": "4.22.0"}]})
    edit(plane, f"{crds.POOLS}/virtualization", status={"machineCount": 3, "updatedMachineCount": 0})
    due = restore()
    assert (due.code, entry.is_cured(plane), faults.records(plane.api)) == (0, False, []), due.output
