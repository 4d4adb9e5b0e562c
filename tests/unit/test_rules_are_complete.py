import re

import pytest
import yaml

from lab.playbooks import ROOT
from plugins.plugin_utils.rules import RULES
from tools import generate

# One bug, or one issue, commit or file of a project that OpenShift is made of. A home page or a search is no evidence.
SOURCE = re.compile(
    r"https://(bugzilla\.redhat\.com/show_bug\.cgi\?id=\d+"
    r"|issues\.redhat\.com/browse/[A-Z]+-\d+|access\.redhat\.com/(solutions|articles)/\d+"
    r"|github\.com/(openshift|okd-project|kubernetes|operator-framework|stolostron|etcd-io)/[\w.-]+"
    r"/((issues|pull)/\d+|commit/[0-9a-f]{40}|blob/[\w.-]+/[\w./-]+\.\w+))(#[\w-]+)?"
)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rules_source_is_one_upstream_document(rule):
    assert SOURCE.fullmatch(rule.source)


@pytest.mark.parametrize(
    "source",
    [
        "",
        "https://example.com/runbook.md",
        "https://github.com/openshift/runbooks",
        "https://github.com/someone/fork/blob/main/README.md",
        "https://bugzilla.redhat.com/show_bug.cgi?id=",
    ],
)
def test_a_placeholder_or_a_home_page_is_no_source(source):
    assert not SOURCE.fullmatch(source)


@pytest.mark.parametrize("rule", [rule for rule in RULES if (ROOT / "docs" / f"{rule}.md").exists()])
def test_a_rule_and_its_own_page_cite_the_same_report(rule):
    """The catalogue is generated from the rules, so it would agree with any source. These pages are not generated."""
    page = ROOT / "docs" / f"{rule}.md"
    assert page not in generate.files()
    assert RULES[rule].source in re.findall(r"https://[^\s)>]+", page.read_text())


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_has_its_variables_in_its_role(rule):
    assert bool(rule.fix) == bool(rule.role)
    if rule.role == rule.id:
        specs = yaml.safe_load((ROOT / "roles" / rule.role / "meta" / "argument_specs.yml").read_text())
        documented = specs["argument_specs"]["main"]["options"]
        assert {name: documented[name].get("default", []) for name in rule.options} == {
            n: o.default for n, o in rule.options.items()
        }


@pytest.mark.parametrize("path", generate.files(), ids=lambda path: path.name)
def test_a_generated_file_is_not_stale(path):
    assert path.read_text() == generate.files()[path], "Run make generate"


@pytest.mark.parametrize(
    "page",
    sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("roles/*/*.md"), ROOT / "README.md"]),
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_the_links_in_the_docs_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
