import re

import pytest
import yaml

from lab.playbooks import ROOT
from plugins.plugin_utils.rules import RULES
from tools import generate


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_has_its_source_in_the_docs_and_its_variables_in_its_role(rule):
    assert any(
        rule.id in text and rule.source in text for text in (page.read_text() for page in ROOT.glob("docs/*.md"))
    )
    assert bool(rule.fix) == bool(rule.role)
    if rule.role:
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
