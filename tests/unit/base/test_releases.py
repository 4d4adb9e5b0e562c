"""The table of releases, and that a new release needs nothing but its row."""

from dataclasses import replace

import pytest

from lab.cases import graphs
from lab.cases.configuration import monitoring
from lab.cases.gates import counts, installed_at, platform
from plugins.plugin_utils.base import releases
from plugins.plugin_utils.base.releases import TABLE, AdminGate, facts
from plugins.plugin_utils.base.versions import Upgrade, Version, release_name
from plugins.plugin_utils.checks.route import channels
from plugins.plugin_utils.cluster.kinds.mirrors import signed_in
from plugins.plugin_utils.cluster.kinds.nodes import last_release_for
from plugins.plugin_utils.read.identity import identify
from plugins.plugin_utils.verdict import unstudied

NEWEST = releases.newest_studied()
MADE_UP, BEYOND = (NEWEST[0] + 1, 0), (NEWEST[0] + 1, 1)
OLD, NEW, NEXT = map(release_name, (NEWEST, MADE_UP, BEYOND))


@pytest.fixture
def made_up(monkeypatch):
    """A release that differs from every guess."""
    row = replace(
        TABLE[NEWEST],
        kubernetes=TABLE[NEWEST].kubernetes + 3,
        skew=4,
        is_eus=True,
        admin_gates=(AdminGate(f"ack-{NEW}-api-removals-in-{NEXT}", "apis"),),
        drops_early=("widgets.v1beta1.example.com",),
        signed=("ocp-next",),
        oldest_boot_image=((4, 19), (9, 6)),
        monitoring_keys=("nodeExporter.collectors.fans.enabled",),
    )
    monkeypatch.setitem(TABLE, NEWEST, replace(TABLE[NEWEST], successors=(MADE_UP,)))
    monkeypatch.setitem(TABLE, MADE_UP, row)
    return row


def test_a_new_row_extends_the_way(made_up):
    assert str(Version.parse(f"{OLD}.3").next_minor()) == NEW
    assert Upgrade.from_json(["4.22.1", NEXT]).path[-2:] == [NEWEST, MADE_UP]
    assert Upgrade.from_json(["4.20.1", "4.21"]).outlook[-1] == NEWEST
    assert (releases.newest_studied(), releases.next_eus(NEWEST)) == (MADE_UP, MADE_UP)
    assert channels.of_release("eus-4.22", MADE_UP) == f"eus-{NEW}"


def test_a_new_row_sets_the_skew_and_what_is_signed(made_up):
    upgrade = Upgrade.from_json([f"{OLD}.3", NEW])
    assert [last_release_for(made_up.kubernetes - behind, upgrade) for behind in (4, 5)] == [None, NEWEST]
    assert signed_in(MADE_UP) == ["quay.io/openshift-release-dev/ocp-next"]


def test_a_new_row_tells_which_apis_go(made_up, ask):
    usage = counts("jo", removed="")
    usage["apirequestcounts"][0]["metadata"]["name"] = made_up.drops_early[0]
    (found,) = ask("removed_api", [f"{OLD}.3", NEW], **usage)["findings"]
    assert (found["hop"], found["blocking"]) == (f"{OLD} to {NEW}", True)


def test_a_new_row_tells_the_monitoring_keys(made_up, ask):
    def state(release, collector):
        text = f"nodeExporter: {{collectors: {{{collector}: {{enabled: true}}}}}}"
        return ask("monitoring_config", [f"{release}.1", ""], **monitoring(text))["state"]

    assert [state(OLD, "fans"), state(NEW, "fans"), state(NEW, "pumps")] == ["found", "clear", "found"]


def test_a_new_row_tells_the_gates_and_the_oldest_boot_image(made_up, ask, one):
    versions = [f"{OLD}.3", NEXT]
    assert made_up.admin_gates[0].name in " ".join(ask("admin_ack", versions)["notes"])
    found = one("boot_image_skew", installed_at("4.18.2") | platform("None"), versions)
    assert (found["hop"], "older than 4.19" in found["summary"]) == (f"{NEW} to {NEXT}", True)


def test_a_new_row_ends_the_note_that_the_release_is_not_known(made_up):
    assert unstudied.among(Upgrade.from_json([f"{OLD}.3", NEXT])) == [NEXT]


def test_each_row_leads_to_the_next_kubernetes():
    for release in TABLE.keys() - {(4, 2)}:
        for following in releases.successors(release):
            assert facts(following).kubernetes == facts(release).kubernetes + 1, release


def test_each_gate_is_named_for_its_release():
    for release, row in TABLE.items():
        assert all(gate.name.startswith(f"ack-{release_name(release)}-") for gate in row.admin_gates)


@pytest.mark.parametrize(
    ("release", "eus"), [((3, 11), (4, 6)), ((4, 18), (4, 20)), ((4, 22), (5, 2)), ((4, 23), (5, 2)), ((5, 2), (5, 5))]
)
def test_the_next_eus_release(release, eus):
    assert releases.next_eus(release) == eus


@pytest.mark.parametrize(
    ("channel", "offers", "target"),
    [
        ("stable-5.0", ["5.0.0"], "5.0"),
        ("stable-4.22", ["4.22.10"], "5.0"),
        ("", [], "5.0"),
        ("stable-4.23", [], "4.23"),
        ("our-own", ["4.23.1"], "4.23"),
        ("stable-5.1", ["4.23.1", "5.0.1"], "5.0"),
    ],
)
def test_after_4_22_comes_5_0_unless_the_cluster_points_to_4_23(canned, channel, offers, target):
    api = canned(clusterversions=[graphs.cluster_version("4.22.9", channel, *offers)])
    passed_on = Upgrade.from_json(identify(api, None, None)[1].to_json()).target
    assert (str(passed_on), passed_on.is_assumed) == (target, True)
