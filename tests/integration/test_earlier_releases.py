"""What release 0.2.0 (commit 0a222e8) wrote must still work. Never edit those files, or make them again."""

import json
from pathlib import Path

import pytest

from lab import drains, faults, gates, playbooks, stored
from lab.standins import samples_operator

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
STORED = Path(__file__).parent / "made-by-0.2.0"
PATCHED = ("cloud_credentials", "cluster_version_overrides", "pdb_blocks_drain", "webhook_unreachable")
RULES = sorted([*PATCHED, "cluster_role"])


@pytest.fixture
def plane(untouched_plane, request):
    return untouched_plane(getattr(request, "param", RELEASE))


def read(name):
    return json.loads((STORED / name).read_text())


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


def test_its_report_is_valid_and_todays_report_has_every_field_of_it(plane, play):
    def essence(report):
        (cluster,) = report["clusters"]
        keys = ("rule", "object", "status", "effect", "blocking")
        findings = sorted([finding[key] for key in keys] for finding in cluster["findings"] if finding["rule"] in RULES)
        return report["schema"], cluster["id"], cluster["version"], cluster["verdict"], findings

    old = read("report.json")
    playbooks.VALIDATOR.validate(old)
    stored.surroundings_on_4(plane)
    stored.load(plane, STORED / "4.21-assessed.json")
    new = play("assess", remediation_approve=f"{stored.APPROVED},cloud_credentials:4.22").report
    assert fields(old) - fields(new) == set()
    assert essence(new) == essence(old)


def test_its_plan_makes_the_same_changes(plane, api, play):
    stored.surroundings_on_4(plane)
    stored.load(plane, STORED / "4.21-assessed.json")
    run = play("remediate", remediation_plan=STORED / "plan.json")
    assert (run.code, run.report["plan"]["id"]) == (0, read("report.json")["plan"]["id"])
    assert sorted((f["rule"], f["status"]) for f in run.cluster["findings"]) == [(rule, "fixed") for rule in RULES]
    assert content(api.get) == content(read("4.21-remediated.json").get)
    assert faults.denial(plane, "ocm") == ""


def test_its_records_of_patches_and_creations_restore(plane, api, play):
    stored.surroundings_on_4(plane)
    stored.load(plane, STORED / "4.21-remediated.json")
    assert actions(api) == ["create"] * 2 + ["patch"] * 4
    run = play("restore")
    assert ("The upgrade has not happened" in run.cluster["errors"][0], plane.writes()) == (True, [])

    run = play("restore", remediation_only=RULES, remediation_restore_now="true")
    assert (run.code, faults.records(api), [api.find(path) for path in stored.ADDED]) == (0, [], [None, None])
    assert content(api.get) == content(read("4.21-assessed.json").get)


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_its_receipt_for_a_migration_still_counts_and_can_be_dropped(plane, api, play):
    stored.load(plane, STORED / "3.6-migrated.json")
    assert actions(api) == ["receipt"]
    assert play("assess", remediation_only="scc_priority").cluster["rules"]["scc_priority"] == "clear"
    run = play("restore", remediation_only="scc_priority")
    assert (run.code, faults.records(api), run.cluster["rules"]["scc_priority"]) == (0, [], "found")


@pytest.mark.parametrize("plane", ["4.2"], indirect=True)
def test_its_record_of_a_deleted_configuration_brings_the_settings_back(plane, api, play):
    uid = stored.load(plane, STORED / "4.2-interrupted.json")[samples_operator.CONFIG]["metadata"]["uid"]
    assert actions(api) == ["recreate"]
    api.patch(samples_operator.DEPLOYMENT, {"metadata": {"labels": {samples_operator.FROZEN: None}}})
    assert (play("restore").code, faults.records(api)) == (0, [])
    config = api.get(samples_operator.CONFIG)
    assert config["metadata"]["uid"] != uid
    assert config["spec"] == {"architectures": ["s390x"], "managementState": "Removed", **faults.SAMPLES_SETTINGS}
