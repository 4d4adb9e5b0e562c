"""What keeps the pages from going stale. Their commands are run by integration/test_documented_commands.py."""

import json
import re

import pytest

from lab.playbooks import ROOT
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.inputs.table import every_variable

PAGES = sorted(page for folder in (".", "docs", "roles/*", "tests") for page in ROOT.glob(f"{folder}/*.md"))
MANUAL = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
CODE = ROOT / "plugins" / "plugin_utils"


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_one_place(page):
    """A comment in an example is no heading, and a heading that comes twice would take the other's links."""
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchors(target).count(anchor) == 1, f"{name}#{anchor}"


def test_the_pages_that_the_code_names_exist():
    patterns = ("*.yml", "changelogs/**/*.y*ml", "plugins/**/*.py", "plugins/**/*.yml", "tests/**/*.py", "tools/*.py")
    text = "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    assert [name for name in set(re.findall(r"(?<![\w/-])docs/[\w-]+\.md", text)) if not (ROOT / name).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name}) |" not in readme] == []


def test_every_variable_is_documented():
    """Its section needs a table on some page."""
    rows = re.findall(r"(?m)^\| `(\w+)` \|", MANUAL)
    assert [name for name in every_variable() if name not in rows] == ["workaround_rule"]


def test_every_field_of_the_report_is_documented():
    fields = set()

    def collect(part):
        fields.update(part.get("properties", ()))
        return part

    json.loads((CODE / "report" / "report.schema.json").read_text(), object_hook=collect)
    reference = (ROOT / "docs" / "reference.md").read_text()
    assert sorted(field for field in fields if f"`{field}`" not in reference) == []


@pytest.mark.parametrize(
    "rule",
    ["cluster_role", "daemonset_pods", "flexvolume_broken", "flexvolume_relabel", "samples_operator", "scc_priority"],
)
def test_a_rule_and_its_section_cite_the_same_report(rule):
    """The list of rules is generated, so it would agree with any source. These sections are not generated."""
    text = "".join((ROOT / "docs" / name).read_text() for name in ("fixes.md", "old-releases.md"))
    assert f"<{RULES[rule].source}>" in re.search(rf"(?ms)^#+ {rule}\n(.*?)^#", text)[1]
