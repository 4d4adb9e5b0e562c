import re
import sys

import grimp
import pytest
import yaml

from lab.playbooks import ROOT, SCHEMA, VALIDATOR
from plugins.plugin_utils.checks.catalogue import RULES
from tools import generate

# One bug, or one issue, commit or file of a project that OpenShift is made of. A home page or a search is no evidence.
SOURCE = re.compile(
    r"https://(bugzilla\.redhat\.com/show_bug\.cgi\?id=\d+"
    r"|issues\.redhat\.com/browse/[A-Z]+-\d+|access\.redhat\.com/(solutions|articles)/\d+"
    r"|github\.com/(openshift|okd-project|kubernetes|operator-framework|stolostron|medik8s|etcd-io|kubevirt|Azure)/[\w.-]+"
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


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_has_its_variables_in_its_role(rule):
    assert bool(rule.fix) == bool(rule.role)
    if rule.role == rule.id:
        specs = yaml.safe_load((ROOT / "roles" / rule.role / "meta" / "argument_specs.yml").read_text())
        documented = specs["argument_specs"]["main"]["options"]
        assert rule.options.keys() <= documented.keys()


def test_no_generated_file_is_stale():
    files = {str(path.relative_to(ROOT)): path.read_text() == text for path, text in generate.files().items()}
    assert "deploy/collect.sh" in files
    assert [name for name, is_fresh in files.items() if not is_fresh] == [], "Run make generate"


def test_the_reports_schema_is_valid():
    VALIDATOR.check_schema(SCHEMA)


def test_no_rule_imports_another():
    graph = grimp.build_graph("plugins.plugin_utils", cache_dir=None)
    modules = {name for name in graph.modules if getattr(sys.modules.get(name), "RULE", None) in RULES.values()}
    assert len(modules) > 50
    assert [(name, other) for name in modules for other in graph.find_upstream_modules(name) & modules] == []
