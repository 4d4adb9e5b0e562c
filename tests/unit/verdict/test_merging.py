"""Several runs' reports become one, and what cannot be used is refused with its cause."""

import copy
import json
from dataclasses import replace

import pytest

from lab.playbooks import ROOT
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.inputs import artifacts, report_files
from plugins.plugin_utils.journal.events import Compared, Decided, FindingName, Opened
from plugins.plugin_utils.model.decisions import Decision, WeighedFinding
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import files, fleet, markdown, page, short_summary
from plugins.plugin_utils.verdict import assessment, merging

NOW = "2026-12-01T10:00:00Z"


def stored(**fields):
    said = {"summary": "It is stuck.", "impact": "It stalls.", "source": "", "effect": "stalls_update"}
    found = WeighedFinding(rule="pdb_blocks_drain", object="shop/db", blocking=True, **said)
    decided = Decided([Decision(found.rule, "found", True, [found], [])])
    report = encode(assessment.report([[Opened("prod", "", None, {}), decided]], ASSESS, check_mode=False))
    report["clusters"][0] |= {"id": "a", "time": NOW, **fields}
    return report


def ready(**fields):
    reached = {"server": "https://api", "version": "4.18.9", "target_version": "4.19"}
    return stored(verdict="ready", findings=[], rules={}, **reached, **fields)


def merged(*reports):
    results = (result for n, report in enumerate(reports) for result in merging.results_in(f"file{n}", report))
    kept, notes = merging.newest(results)
    return [result.source for result in kept], notes


@pytest.mark.parametrize(
    ("other", "used"),
    [
        (ready(time="2026-12-02T00:00:00Z"), "file1"),
        (ready(time="2026-11-30T00:00:00Z"), "file0"),
        (ready(), "file0"),
        (ready(time="2026-12-02T00:00:00Z", gathered="2026-02-01T00:00:00Z"), "file0"),
        (stored(id=None, time="2026-12-02T00:00:00Z"), "file1"),
    ],
)
def test_of_a_repeated_cluster_the_newest_data_counts_and_both_reports_are_named(other, used):
    sources, (note,) = merged(stored(), other)
    assert (sources, "file0" in note, "file1" in note) == ([used], True, True)


def test_two_clusters_with_one_name_both_stay():
    assert merged(stored(), stored(id="b")) == (["file0", "file1"], [])


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/integration/made-by-*/**/report.json")), ids=lambda p: p.parent.name
)
def test_every_report_of_an_earlier_release_opens_whole(path):
    (stored,) = (report := json.loads(path.read_text()))["clusters"]
    (result,) = merging.results_in("old", report)
    assert [finding.summary for finding in result.cluster.findings] == [f["summary"] for f in stored["findings"]]
    assert result.cluster.route == stored.get("route", [])


def test_a_field_that_a_later_release_has_added_is_no_damage():
    assert merged(stored(colour="red") | {"signed": True}) == (["file0"], [])


def test_a_report_that_was_edited_to_say_ready_is_refused():
    with pytest.raises(ValueError, match="calls prod ready, beside a blocker"):
        merged(stored(verdict="ready"))


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, child in children for place in ((*path, key), *places(child, (*path, key)))]


def test_a_wrong_value_in_any_field_is_refused_or_does_no_harm(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "write", lambda *_: None)
    whole, refused = stored(), 0
    for *parents, key in places(whole):
        if "rules" in parents:
            continue
        for wrong in (None, 7, "text", ["text"], {"a": 1}):
            parent = damaged = copy.deepcopy(whole)
            for step in parents:
                parent = parent[step]
            parent[key] = wrong
            try:
                reports = [result.report for result in merging.results_in("", report_files.parsed(json.dumps(damaged)))]
            except ValueError:
                refused += 1
            else:
                files.save_merged(reports[0], fleet.rows_of(reports, [], NOW), tmp_path)
    assert refused > 100


def test_the_fleet_gives_the_age_of_the_data_and_what_has_changed():
    old, fresh = ready(name="old", gathered="2026-02-01T00:00:00Z"), ready(name="new", gathered="2026-11-29T00:00:00Z")
    reports = [merging.results_in("", each)[0].report for each in (old, fresh, stored())]
    names = [FindingName("pdb_blocks_drain", "shop/db")], [FindingName("admin_ack", "gate")]
    reports[2].clusters[0].since_baseline = Compared(*names, "2026-11-24T09:00:00Z")
    rows, whole = fleet.rows_of(reports, [], NOW), replace(reports[0], time=NOW)
    assert [(row.name, row.state, row.data) for row in rows] == [
        ("prod", "blocked", "Read 2026-12-01"),
        ("old", "ready in old data", "Gather of 2026-02-01, 303 days old"),
        ("new", "can go now", "Gather of 2026-11-29, 2 days old"),
    ]
    for text in (markdown.of_fleet(whole, rows, []), page.of_fleet(whole, rows, [])):
        assert all(part in text for part in ("303 days old", "2026-11-24", "gate (admin_ack)"))
    assert all(age in short_summary.of_fleet(whole, rows, []) for age in ("is 303 days old", "[2 days old]"))


def test_each_cluster_has_an_artifact_of_its_own_with_a_valid_name():
    names = {artifacts.name_for(artifacts.RESULT, name) for name in ("a-b", "a_b", "a.b", "A-b", "é", "ü", "{{ x }}")}
    assert (len(names), all(name.isidentifier() and name.isascii() for name in names)) == (7, True)


def test_an_artifact_that_is_damaged_or_newer_is_refused():
    packed = artifacts.pack("{{ 7*6 }} " * 50)
    assert artifacts.unpack(packed) == "{{ 7*6 }} " * 50
    for wrong, cause in (({"format": 2}, "has format 2"), ({"content": packed["content"][:16]}, "cut short")):
        with pytest.raises(ValueError, match=cause):
            artifacts.unpack(packed | wrong)
    with pytest.raises(ValueError, match="is damaged"):
        artifacts.unpack("text")
