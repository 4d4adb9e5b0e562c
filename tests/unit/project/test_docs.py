"""What keeps the pages from going stale. Their commands are run by integration/test_documented_commands.py."""

import re

import pytest

from lab.playbooks import ROOT
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.inputs.table import every_variable
from tools import catalogue

PAGES = sorted(
    page for folder in (".", "docs", "docs/rules", "roles/*", "tests") for page in ROOT.glob(f"{folder}/*.md")
)
MANUAL = "".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))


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
    assert [name for name in set(re.findall(r"(?<![\w/-])docs/[\w/-]+\.md", text)) if not (ROOT / name).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name}) |" not in readme] == []


def test_every_variable_is_documented():
    """Its section needs a table on some page."""
    rows = re.findall(r"(?m)^\| `(\w+)` \|", MANUAL)
    assert [name for name in every_variable() if name not in rows] == ["workaround_rule"]


def test_a_rule_has_exactly_one_section():
    docs = ROOT / "docs"
    pages = {page: page.read_text() for page in docs.rglob("*.md")}
    assert catalogue.with_rules(pages, docs) == pages
    with pytest.raises(SystemExit, match=r": kuryr$"):
        catalogue.with_rules({**pages, docs / "more.md": "# More\n\n## kuryr\n"}, docs)
    with pytest.raises(SystemExit, match=r": vm_blocks_drain$"):
        catalogue.with_rules({page: text.replace("# vm_blocks_drain", "# VMs") for page, text in pages.items()}, docs)


@pytest.mark.parametrize(
    ("rule", "report"),
    [
        (
            "cluster_role",
            "https://github.com/stolostron/assisted-service-chart/commit/103d0e9c4c73cc9ae87e1e2984640fbd4afb559f",
        ),
        ("daemonset_pods", "https://bugzilla.redhat.com/show_bug.cgi?id=1303871"),
        ("flexvolume_broken", "https://github.com/kubernetes/kubernetes/issues/63088"),
        ("flexvolume_relabel", "https://bugzilla.redhat.com/show_bug.cgi?id=1484899"),
        ("samples_operator", "https://bugzilla.redhat.com/show_bug.cgi?id=1835996"),
        ("scc_priority", "https://bugzilla.redhat.com/show_bug.cgi?id=1383707"),
    ],
)
def test_a_founding_rule_cites_its_report(rule, report):
    """The manual takes each source from its rule, so it would agree with any."""
    assert RULES[rule].source == report
