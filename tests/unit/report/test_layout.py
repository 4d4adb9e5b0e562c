"""A section, or a part of a finding, is added in one place."""

import pytest

from plugins.plugin_utils.journal.events import Decided, Opened
from plugins.plugin_utils.model.decisions import Decision, WeighedFinding
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import finding_parts, full_summary, junit, markdown, page, sections, short_summary
from plugins.plugin_utils.report.blocks import Facts, Heading, Paragraph, Table
from plugins.plugin_utils.verdict import assessment


@pytest.fixture
def report():
    said = {"summary": "It is stuck.", "impact": "It stalls.", "source": "", "effect": "stalls_update"}
    found = WeighedFinding(rule="pdb_blocks_drain", object="shop/db", blocking=True, **said)
    decided = Decided([Decision(found.rule, "found", True, [found], [])])
    return assessment.report([[Opened("prod", "", None, {}), decided]], ASSESS, check_mode=False)


def test_a_new_section_reaches_the_pages_and_both_summaries(report, monkeypatch):
    blocks = [
        Heading("Overview"),
        Paragraph("Metal <b>"),
        Facts([("Nodes", "Six")]),
        Table(["A", "B"], [["x", "Cell"]]),
    ]
    added = sections.Section("overview", lambda _: blocks, lambda _: [("Nodes", "Six")])
    monkeypatch.setattr(sections, "SECTIONS", (*sections.SECTIONS, added))
    pages = page.render(report), markdown.render(report)
    for text in (*pages, full_summary.render(report.clusters[0], ASSESS)):
        assert [word for word in ("Metal", "Six", "Cell") if word not in text] == []
    assert [("Overview" in text, "<b>" in text) for text in pages] == [(True, False)] * 2
    assert "Six" in short_summary.render(report.clusters[0], ASSESS)


def test_a_new_part_of_a_finding_reaches_every_full_format(report, monkeypatch):
    line = finding_parts.Line("Component", "In the repository", "git apply fix")
    monkeypatch.setitem(finding_parts.PARTS, "component", lambda *_: [line])
    files = (layout.render(report) for layout in (page, markdown, junit))
    for text in (*files, full_summary.render(report.clusters[0], ASSESS)):
        assert [text.count(words) for words in (line.label, line.text, line.command)] == [1, 1, 1]
