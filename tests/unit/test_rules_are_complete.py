import pytest
import yaml

from lab.playbooks import ROOT
from plugins.plugin_utils.rules import RULES


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_has_its_source_in_the_docs_and_its_variables_in_its_role(rule):
    assert any(
        rule.id in text and rule.source in text for text in (page.read_text() for page in ROOT.glob("docs/*.md"))
    )
    if rule.role:
        specs = yaml.safe_load((ROOT / "roles" / rule.role / "meta" / "argument_specs.yml").read_text())
        documented = specs["argument_specs"]["main"]["options"]
        assert {name: documented[name].get("default", []) for name in rule.options} == {
            n: o.default for n, o in rule.options.items()
        }
