"""The last release that an operator or an extension supports."""

import pytest

from lab.cases.gates import csv
from lab.cases.objects import item, operator
from plugins.plugin_utils.base.errors import ApiError


def hops(answer):
    return [finding["hop"] for finding in answer["findings"] if not finding["later"]]


@pytest.mark.parametrize(
    ("limit", "versions", "stopped"),
    [
        ("4.23", ["4.22.3", "5.0"], []),
        ("5.0", ["4.22.3", "4.23"], []),
        ("4.22", ["4.22.3", "5.0"], ["4.22 to 5.0"]),
        ("4.23", ["4.22.3", "5.1"], ["5.0 to 5.1"]),
        ("5.0", ["4.23.3", ""], ["4.23 to 5.1"]),
        ("5.1", ["4.23.3", ""], []),
    ],
)
def test_an_operator_that_supports_4_23_supports_5_0(ask, limit, versions, stopped):
    assert hops(ask("olm_max_version", versions, **csv(limit))) == stopped


def test_the_limits_of_cluster_extensions_are_unknown_beyond_the_next_hop(one):
    installed = item("backup", status={"install": {"bundle": {"name": "backup.v1.2.0", "version": "1.2.0"}}})
    objects = operator(name="olm") | {"clusterextensions": [installed, item("not-installed")]}
    finding = one("olm_max_version", objects, ["4.18.9", "4.20"])
    assert (finding["status"], finding["waivable"], finding["hop"]) == ("unknown", True, "4.19 to 4.20")
    assert "backup.v1.2.0" in finding["evidence"][0]


@pytest.mark.parametrize(
    ("versions", "name"), [(["4.18.9", "4.19"], "olm"), (["4.18.9", "4.20"], "dns"), (["4.16.9", "4.20"], "olm")]
)
def test_cluster_extensions_are_not_read_without_a_reason(ask, versions, name):
    objects = operator(name=name) | {"clusterextensions": ApiError(403, "no")}
    assert ask("olm_max_version", versions, **objects)["state"] == "clear"
