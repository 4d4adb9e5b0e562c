"""What users have stored must open in every later release. These literals are format 1: never edit them."""

import json
from dataclasses import replace
from pathlib import Path

from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.flexvolume.drivers import parse_record
from plugins.plugin_utils.inputs import plan_file
from plugins.plugin_utils.model import plans
from plugins.plugin_utils.model.records import Record

STORED = Path(__file__).parent / "format-1"
UNDO_RECORD = """{"format": 1, "rule": "scc_priority", "object": "privileged", "action": "patch",
"description": "Raise the priority of privileged from null to 11", "temporary": true, "sequence": 1,
"since": "2026-01-02T03:04:05Z", "details": {"collections": ["/api/v1/securitycontextconstraints"],
"name": "privileged", "uid": "u",
"fields": [{"path": ["priority"], "before": {"value": null}, "after": {"value": 11}}]}}"""


def stored(text):
    metadata = {
        "name": "ocp-upgrade-scc-priority-e2fb67ebd021",
        "labels": {"remediation.ocp-upgrade/undo": "scc_priority"},
    }
    return Record.from_config_map({"metadata": metadata, "data": {"record.json": text}})


def test_an_undo_record_of_format_1():
    record = stored(UNDO_RECORD)
    assert (record.details.action, record.details.fields[0].before) == ("patch", {"value": None})


def test_an_altered_undo_record_is_not_trusted_and_not_overlooked():
    for text in (UNDO_RECORD.replace('"value": null', '"value": 99'), UNDO_RECORD[:-9], "[]"):
        assert (stored(text).details.action, stored(text).temporary) == ("unreadable", True)


def test_a_drivers_record_of_format_1():
    text = '{"format": 1, "original": "link:aa", "wrapper": "file:bb", "since": "2026-01-02T03:04:05Z"}\n'
    assert parse_record(text) == {"original": "link:aa", "wrapper": "file:bb", "since": "2026-01-02T03:04:05Z"}


def test_an_undo_record_of_format_1_that_waits_for_the_upgrade():
    record = Record.from_config_map(json.loads((STORED / "undo-record.json").read_text()))
    assert (record.details.action, record.upgrade) == ("patch", {"from": "4.21.3", "under_way": False})


def test_a_plan_of_format_1_still_allows_its_change(ask):
    plan = plan_file.load(str(STORED / "plan.json"))
    options = {"remediation_approve": ["*"], plans.PLAN: encode(plan.allowance(plan.clusters[0]))}
    pool = {"metadata": {"name": "master"}, "spec": {"paused": True}}
    (finding,) = ask("pool_paused", ["4.16.1", "4.17"], options, machineconfigpools=[pool])["findings"]
    assert [change["after"] for change in finding["changes"]] == [{"spec.paused": False}]


def test_a_plan_whose_target_is_an_image_tag_is_for_that_release():
    plan = plan_file.load(str(STORED / "plan.json"))
    part = replace(plan.clusters[0], target_version="4.17.2-x86_64")
    upgrade = Upgrade.from_json([part.version, "4.17.2"])
    assert replace(plan, clusters=[part]).part_for(part.name, part.id, upgrade, upgrade.target) == part
