"""`ready` means that `oc adm upgrade --to` would be accepted."""

import json
import shutil

import pytest

from lab.cases import graphs
from lab.cases.gates import offered
from lab.cases.objects import version
from lab.gates import condition
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.route.graph_data import GRAPH_DATA
from plugins.plugin_utils.inputs import waiver_list

RULE = "target_not_offered"
X509 = "Unable to retrieve available updates: x509: certificate signed by unknown authority"
NO_SERVICE = version(condition("RetrievedUpdates", False, "RemoteFailed", X509))
ON_4_18 = offered("4.18.10", channel="stable-4.18")
FILES = {
    "blocked-edges/4.19.1-Slow.yaml": {"to": "4.19.1", "from": "4[.]17[.].*", "fixedIn": "4.19.7"},
    "channels/stable-4.19.yaml": {"versions": ["4.18.9", "4.18.19", "4.19.1", "4.19.7+amd64", "4.19.9"]},
    "channels/candidate-4.20.yaml": {"versions": ["4.20.0-rc.1"]},
    "build-suggestions/4.19.yaml": {"default": {"minor_min": "4.18.19"}},
}


@pytest.fixture
def data(tmp_path):
    for name, fields in FILES.items():
        (path := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(fields))
    return tmp_path / "data"


@pytest.fixture
def judge(ask):
    """Each finding's object, status and whether it blocks."""

    def findings(versions, objects, data=""):
        answer = ask(RULE, versions, {GRAPH_DATA: str(data)}, **objects)
        return [(finding["object"], finding["status"], finding["blocking"]) for finding in answer["findings"]]

    return findings


def test_a_target_that_is_not_offered_blocks_until_it_is_waived(ask, one):
    finding = one(RULE, ON_4_18, ["4.18.9", "4.19.7"])
    assert (finding["object"], finding["effect"], finding["blocking"]) == ("4.19.7", "blocks_update", True)
    assert finding["evidence"] == [
        "The ClusterVersion has spec.channel: stable-4.18",
        "The cluster is offered 4.18.10.",
    ]
    waiver = {"rule": RULE, "object": "4.19.7", "reason": "By image.", "expiry": "2999-01-01"}
    options = {"remediation_waivers": waiver_list.parse([waiver], RULES)}
    assert ask(RULE, ["4.18.9", "4.19.7"], options, **ON_4_18)["findings"][0]["status"] == "waived"


@pytest.mark.parametrize(
    ("objects", "remedy"),
    [
        (ON_4_18, "oc adm upgrade channel stable-4.19"),
        (offered(channel="eus-4.18", desired={"channels": ["stable-4.19"]}), "oc adm upgrade channel stable-4.19"),
        (offered("4.18.10", channel="fast-4.18", desired={"channels": ["fast-4.18"]}), "First update to 4.18.10"),
        (offered("4.18.10", "4.18.20", channel="stable-4.19"), "First update to 4.18.20"),
        (offered("4.19.2", "4.19.10", channel="stable-4.19"), "such as 4.19.10"),
        (offered(channel="stable-scos-4"), "Wait until"),
    ],
)
def test_the_remedy_is_a_step_that_the_cluster_would_accept(one, objects, remedy):
    assert remedy in one(RULE, objects, ["4.18.9", "4.19.7"])["remedy"]


def test_a_channel_that_git_sets_gets_a_component_in_place_of_the_command(one):
    (own,) = ON_4_18["clusterversions"]
    metadata = own["metadata"] | {"annotations": {"argocd.argoproj.io/tracking-id": "a"}}
    found = one(
        RULE, {"clusterversions": [own | {"kind": "ClusterVersion", "metadata": metadata}]}, ["4.18.9", "4.19.7"]
    )
    assert (found["commands"], found["handover"]["patches"][0]["patch"]["spec"]) == ([], {"channel": "stable-4.19"})


@pytest.mark.parametrize(
    ("versions", "objects"),
    [
        (["4.18.9", "4.18.10"], ON_4_18),
        (["4.18.9", "4.19.7-x86_64"], offered("4.19.7")),
        (["4.18.9", "4.19.z"], offered("4.19.7")),
        (["4.18.9", "4.20.4"], offered("4.19.7")),
        (["4.18.9", "4.19.7"], offered(conditionalUpdates=[{"release": {"version": "4.19.7"}}])),
        (["4.18.9", "4.19.7"], offered(spec={"desiredUpdate": {"version": "4.19.7"}})),
        (["4.18.9", "4.19.7", "4.19.7"], NO_SERVICE),
        (["4.18.9", "4.18.9"], NO_SERVICE),
        (["4.18.9", "4.18"], offered()),
        (["4.18.9", "4.19.7"], version()),
    ],
)
def test_what_is_offered_or_needs_no_offer(judge, versions, objects):
    assert judge(versions, objects) == []


@pytest.mark.parametrize(
    ("target", "offer", "missing"),
    [
        ("4.19", "4.18.10", "4.19"),
        ("4.20.4", "4.18.10", "4.19"),
        ("4.19.0", "4.19.0-rc.1", "4.19.0"),
        ("4.18.9-okd-scos.5", "4.18.9-okd-scos.4", "4.18.9-okd-scos.5"),
    ],
)
def test_the_next_hop_must_be_offered_exactly(judge, target, offer, missing):
    assert judge(["4.18.9", target], offered(offer)) == [(missing, "open", True)]


def test_a_target_that_nobody_named_blocks_nothing(one):
    finding = one(RULE, ON_4_18, ["4.18.9", ""])
    assert (finding["effect"], "set remediation_target_version" in finding["evidence"][-1]) == ("advice", True)


def test_an_update_service_that_fails_is_a_waivable_unknown(one):
    finding = one(RULE, NO_SERVICE, ["4.18.9", "4.19.7"])
    assert (finding["status"], finding["waivable"], X509 in finding["evidence"][1]) == ("unknown", True, True)


@pytest.mark.parametrize("form", ["directory", "gztar"])
@pytest.mark.parametrize(
    ("versions", "blocked"),
    [
        (["4.18.19", "4.19.7"], []),
        (["4.18.19", "4.19"], []),
        (["4.18.9", "4.18.19"], []),
        (["4.18.19", "4.19.99"], ["4.19.99"]),
        (["4.18.19", "4.19.8"], ["4.19.8"]),
        (["4.18.19", "4.20.0"], ["4.20.0"]),
        (["4.18.9", "4.19.7"], ["4.19.7"]),
        (["4.18.9", "4.20.0-rc.1"], ["4.19"]),
    ],
)
def test_the_graph_data_shows_a_release_that_does_not_exist_or_is_out_of_reach(judge, data, form, versions, blocked):
    source = data if form == "directory" else shutil.make_archive(data.parent / "copy", form, data.parent, "data")
    assert judge(versions, NO_SERVICE, source) == [(name, "open", True) for name in blocked]


def test_the_clusters_own_offer_outweighs_the_graph_data(judge, data):
    assert judge(["4.18.9", "4.19.30"], offered("4.19.30"), data) == []


def test_red_hats_graph_data_says_nothing_of_okd(judge, data):
    versions = ["4.18.0-okd-scos.9", "4.19.0-okd-scos.1"]
    assert judge(versions, NO_SERVICE, data) == [("4.19.0-okd-scos.1", "unknown", True)]


def test_a_copy_without_channels_vouches_only_up_to_the_newest_release_that_it_names(judge, data):
    shutil.rmtree(data / "channels")
    assert judge(["4.18.19", "4.19.7"], NO_SERVICE, data) == []
    assert judge(["4.18.19", "4.19.99"], NO_SERVICE, data) == [("4.19.99", "unknown", True)]


@pytest.mark.parametrize("name", ["channels/stable-4.19.yaml", "build-suggestions/4.19.yaml"])
def test_a_damaged_file_is_named(ask, data, name):
    (data / name).write_text("[]")
    (finding,) = ask(RULE, ["4.18.19", "4.19.7"], {GRAPH_DATA: str(data)}, **NO_SERVICE)["findings"]
    assert (finding["status"], name.partition("/")[2] in finding["summary"]) == ("unknown", True)


@pytest.mark.parametrize(
    ("version", "is_checked"),
    [
        (graphs.cluster_version("4.16.9", "", unreachable="NoChannel"), False),
        (graphs.cluster_version("4.16.9", "stable-4.16", "4.16.10"), False),
        (graphs.cluster_version("4.16.9", "stable-4.17", "4.17.5"), True),
    ],
)
@pytest.mark.parametrize("target", ["4.17", "4.17.5", "4.18"])
def test_known_risks_are_clear_only_if_something_lists_the_update(ask, version, is_checked, target):
    answer = ask("known_risk", ["4.16.9", target], clusterversions=[version])
    assert (answer["state"] == "clear", "were not checked" in str(answer["notes"])) == (is_checked, not is_checked)
