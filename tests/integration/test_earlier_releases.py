"""What releases 0.2.0 (commit 0a222e8) and 0.3.0 (444fa8a) wrote must still work. Never edit or remake those files."""

import json
import shutil
from pathlib import Path

import pytest

from lab import drains, faults, gates, playbooks, stored
from lab.processes import wait_for
from lab.standins import samples_operator
from lab.updating.cluster import EVEN, ODD, UpdatingCluster

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
OF_0_2, OF_0_3 = (Path(__file__).parent / f"made-by-{release}" for release in ("0.2.0", "0.3.0"))
PATCHED = ("cloud_credentials", "cluster_version_overrides", "pdb_blocks_drain", "webhook_unreachable")
RULES = sorted([*PATCHED, "cluster_role"])


@pytest.fixture
def plane(untouched_plane, request):
    return untouched_plane(getattr(request, "param", RELEASE))


@pytest.fixture(params=[OF_0_2, OF_0_3], ids=lambda path: path.name)
def made(request):
    return request.param


def read(file):
    return json.loads(file.read_text())


def actions(api):
    return sorted(json.loads(record["data"]["record.json"])["action"] for record in faults.records(api))


def content(objects):
    """Of the objects that the fixes patch."""
    paths = (stored.BUDGET, drains.POLICY, gates.CREDENTIALS, gates.VERSION)
    return [
        (item.get("spec"), item.get("webhooks"), item["metadata"].get("annotations")) for item in map(objects, paths)
    ]


def fields(value, path=""):
    """Each field's path, with the type of its value."""
    if isinstance(value, dict):
        return {(path, dict)}.union(*(fields(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return {(path, list)}.union(*(fields(inner, f"{path}[]") for inner in value))
    return {(path, type(value))}


def test_its_report_is_valid_and_todays_report_has_every_field_of_it(plane, play, made):
    def essence(report):
        (cluster,) = report["clusters"]
        keys = ("rule", "object", "status", "effect", "blocking")
        findings = sorted([finding[key] for key in keys] for finding in cluster["findings"] if finding["rule"] in RULES)
        return report["schema"], cluster["id"], cluster["version"], cluster["verdict"], findings

    old = read(made / "report.json")
    playbooks.VALIDATOR.validate(old)
    stored.surroundings_on_4(plane)
    stored.load(plane, made / "4.21-assessed.json")
    new = play("assess", remediation_approve=f"{stored.APPROVED},cloud_credentials:4.22").report
    assert fields(old) - fields(new) == set()
    assert essence(new) == essence(old)


def test_its_plan_makes_the_same_changes(plane, api, play, made):
    stored.surroundings_on_4(plane)
    stored.load(plane, made / "4.21-assessed.json")
    run = play("remediate", remediation_plan=made / "plan.json")
    assert (run.code, run.report["plan"]["id"]) == (0, read(made / "report.json")["plan"]["id"])
    assert sorted((f["rule"], f["status"]) for f in run.cluster["findings"]) == [(rule, "fixed") for rule in RULES]
    assert content(api.get) == content(read(made / "4.21-remediated.json").get)
    assert faults.denial(plane, "ocm") == ""


def test_its_records_of_patches_and_creations_restore(plane, api, play, made):
    stored.surroundings_on_4(plane)
    stored.load(plane, made / "4.21-remediated.json")
    assert actions(api) == ["create"] * 2 + ["patch"] * 4
    run = play("restore")
    assert ("The upgrade has not happened" in run.cluster["errors"][0], plane.writes()) == (True, [])

    run = play("restore", remediation_only=RULES, remediation_restore_now="true")
    assert (run.code, faults.records(api), [api.find(path) for path in stored.ADDED]) == (0, [], [None, None])
    assert content(api.get) == content(read(made / "4.21-assessed.json").get)


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_its_receipt_for_a_migration_still_counts_and_can_be_dropped(plane, api, play, made):
    stored.load(plane, made / "3.6-migrated.json")
    assert actions(api) == ["receipt"]
    assert play("assess", remediation_only="scc_priority").cluster["rules"]["scc_priority"] == "clear"
    run = play("restore", remediation_only="scc_priority")
    assert (run.code, faults.records(api), run.cluster["rules"]["scc_priority"]) == (0, [], "found")


@pytest.mark.parametrize("plane", ["4.2"], indirect=True)
def test_its_record_of_a_deleted_configuration_brings_the_settings_back(plane, api, play, made):
    uid = stored.load(plane, made / "4.2-interrupted.json")[samples_operator.CONFIG]["metadata"]["uid"]
    assert actions(api) == ["recreate"]
    api.patch(samples_operator.DEPLOYMENT, {"metadata": {"labels": {samples_operator.FROZEN: None}}})
    assert (play("restore").code, faults.records(api)) == (0, [])
    config = api.get(samples_operator.CONFIG)
    assert config["metadata"]["uid"] != uid
    assert config["spec"] == {"architectures": ["s390x"], "managementState": "Removed", **faults.SAMPLES_SETTINGS}


def test_the_gather_own_rules_waivers_and_history_of_0_3_still_count(tmp_path):
    shutil.copytree(OF_0_3, tmp_path, dirs_exist_ok=True)
    (old,) = read(tmp_path / "upgrade-report" / "report.json")["clusters"]
    (copy,) = (tmp_path / "upgrade-report" / "history").iterdir()
    run = playbooks.run("assess", tmp_path, remediation_must_gather="gather.tar.xz", **stored.OWN_FILES)
    assert (run.cluster["errors"], run.cluster["verdict"]) == ([], "blocked")
    assert run.findings("acme_exporter")["acme/exporter"]["summary"] == "It has 2 replicas."
    assert run.statuses("pdb_blocks_drain") == {"shop/db": "waived"}
    assert run.findings("acme_exporter")["acme/exporter"]["first_seen"] == old["time"]
    assert (run.cluster["since_baseline"]["time"], read(copy / "report.json")["clusters"]) == (old["time"], [old])


def test_the_record_of_an_own_rule_of_0_3_restores(plane, api, play):
    assert stored.load(plane, OF_0_3 / "4.21-own-rule.json")[stored.EXPORTER]["spec"]["replicas"] == 0
    assert play("restore", remediation_restore_now="true").code == 0
    assert (api.get(stored.EXPORTER)["spec"]["replicas"], faults.records(api)) == (2, [])


def test_an_update_that_0_3_left_half_way_is_finished_by_the_same_command(plane, api, play):
    cluster = UpdatingCluster(plane).build()
    originals = cluster.originals()
    # The cluster is built anew, so its objects take the identity and the edits of those that 0.3.0 worked on.
    cluster.stop()
    for path, left in read(OF_0_3 / "4.20-half-way.json").items():
        if present := api.find(path):
            kept = {key: left["metadata"][key] for key in ("uid", "annotations") if key in left["metadata"]}
            left.update(present, spec=left["spec"], metadata={**present["metadata"], **kept})
            del left["metadata"]["resourceVersion"]
        plane.storage.put(path, left)
    cluster.go_on()
    wait_for(lambda: cluster.history[0] == (ODD, "Completed"), "the hop that 0.3.0 requested", 120)
    assert (cluster.paused, cluster.originals() == originals) == ({"worker"}, False)

    run = play("upgrade_control_plane", **stored.UPDATE)
    assert (run.code, cluster.history[:2]) == (0, [(EVEN, "Completed"), (ODD, "Completed")])
    assert cluster.machines.reboots == ["master-1", "master-1", "worker-1", "worker-2"]
    assert (cluster.originals(), cluster.paused, run.cluster["unrestored"]) == (originals, set(), [])
