"""What users have stored must open in every later release. These literals are format 1: never edit them."""

from plugins.plugin_utils.flexvolume.drivers import parse_record
from plugins.plugin_utils.records import Record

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
    assert (record.action, record.details["fields"][0]["before"]) == ("patch", {"value": None})


def test_an_altered_undo_record_is_not_trusted_and_not_overlooked():
    for text in (UNDO_RECORD.replace('"value": null', '"value": 99'), UNDO_RECORD[:-9], "[]"):
        assert (stored(text).action, stored(text).temporary) == ("unreadable", True)


def test_a_drivers_record_of_format_1():
    text = '{"format": 1, "original": "link:aa", "wrapper": "file:bb", "since": "2026-01-02T03:04:05Z"}\n'
    assert parse_record(text) == {"original": "link:aa", "wrapper": "file:bb", "since": "2026-01-02T03:04:05Z"}
