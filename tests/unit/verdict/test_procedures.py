"""The links to what Red Hat and OKD have published."""

import pytest

from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.verdict.procedures import OKD, PAGES, RED_HAT, procedure_of


@pytest.mark.parametrize(
    ("rule", "versions", "start"),
    [
        ("pool_paused", ["4.18.9", "4.19"], f"{RED_HAT}/4.18/"),
        ("pool_paused", ["4.12.9", "4.13"], f"{RED_HAT}/4.14/"),
        ("admin_ack", ["4.18.9", "4.19"], f"{RED_HAT}/4.19/"),
        ("admin_ack", ["4.22.9", "5.0"], f"{RED_HAT}/4.22/"),
        ("cgroup_v1", ["4.16.9", "4.19"], f"{RED_HAT}/4.18/"),
        ("known_risk", ["4.19.0-okd-scos.5", "4.20"], f"{OKD}/4.19/"),
    ],
)
def test_a_procedure_is_that_of_the_nearest_release_that_publishes_it(rule, versions, start):
    assert procedure_of(rule, RULES[rule].source, Upgrade.from_json(versions)).startswith(start)


def test_no_procedure_is_the_source_of_a_page():
    links = [procedure_of(rule.id, rule.source, Upgrade.from_json(["4.18.9", "4.19"])) for rule in RULES.values()]
    assert ([link for link in links if link and ".adoc" in link], PAGES.keys() - RULES.keys()) == ([], set())
