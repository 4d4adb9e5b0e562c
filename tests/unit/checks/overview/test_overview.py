"""What a report says that a cluster is."""

import pytest

from lab.cases.objects import item
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.overview import describing
from plugins.plugin_utils.cluster.kinds.cluster_version import VERSION
from plugins.plugin_utils.journal.events import Opened
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import markdown, overview_wording
from plugins.plugin_utils.verdict import assessment


def nodes(*roles):
    def node(number, own):
        labels = {f"node-role.kubernetes.io/{role}": "" for role in own.split()}
        return item(f"n{number}", condition("Ready", number != 3), metadata={"labels": labels})

    return [node(*each) for each in enumerate(roles)]


def infrastructure(topology):
    return [item("cluster", status={"platformStatus": {"type": "BareMetal"}, "controlPlaneTopology": topology})]


def version(is_retrieved=True):
    history = [
        {"version": "4.18.9", "state": "Completed", "startedTime": "2026-03-01T00:00:00Z"},
        {"version": "4.17.2", "state": "Completed", "startedTime": "2025-01-01T00:00:00Z"},
    ]
    offers = [{"version": name} for name in ("4.18.10", "4.19.3", "4.18.21")]
    status = {"history": history, "availableUpdates": offers}
    return [
        item("version", condition("RetrievedUpdates", is_retrieved), spec={"channel": "stable-4.19"}, status=status)
    ]


@pytest.fixture
def described(canned):
    def report(**objects):
        upgrade = Upgrade.from_json(["4.18.9", "4.19"])
        reads = [*describing.reads(upgrade), VERSION]
        snapshot = reader.fill(Snapshot(upgrade, []), canned(**{"clusterversions": version(), **objects}), reads)
        whole = assessment.report([[Opened("c", "", None, {})]], ASSESS, check_mode=False)
        whole.clusters[0].version, whole.clusters[0].overview = "4.18.9", describing.overview_of(snapshot)
        whole.clusters[0].server = "https://lab.invalid"
        return whole

    return report


def lines(report):
    return dict(overview_wording.lines(report.clusters[0]))


def test_the_overview_has_the_platform_the_nodes_the_history_and_the_newest_patch(described):
    report = described(
        nodes=nodes("master", "master control-plane", "master", "worker", "worker infra"),
        infrastructures=infrastructure("HighlyAvailable"),
        networks=[item("cluster", spec={"defaultNetwork": {"type": "OVNKubernetes"}})],
    )
    assert lines(report) == {
        "Platform": "Bare metal, highly available, OVNKubernetes network.",
        "Nodes": "5: 3 control-plane, 1 infra+worker, 1 worker. Not ready: 1.",
        "Operators": "Not read in this run.",
        "History": "Installed as 4.17.2 (2025-01-01), with 1 update since. To 4.18.9 (2026-03-01).",
        "Newest patch": "The newest patch of 4.18 in the channel stable-4.19 is 4.18.21.",
    }
    text = markdown.render(report)
    assert [said for said in ("Bare metal", "Back up etcd", "cannot be undone") if said not in text] == []


@pytest.mark.parametrize(
    ("topology", "roles", "expected"),
    [
        ("HighlyAvailable", ["master worker"] * 3, "compact"),
        ("HighlyAvailable", ["master worker"] * 3 + ["worker"], "standard"),
        ("SingleReplica", ["master worker", "worker"], "single_node"),
        ("External", ["worker"] * 3, "hosted"),
        ("", ["master worker"], "single_node"),
        ("", ["master", "worker"], None),
    ],
)
def test_the_topology(described, topology, roles, expected):
    report = described(nodes=nodes(*roles), infrastructures=infrastructure(topology))
    assert report.clusters[0].overview.topology == expected


def test_what_was_not_read_or_is_stale_is_not_guessed(described):
    said = lines(described(nodes=ApiError(403, "no"), clusterversions=version(is_retrieved=False)))
    assert (said["Nodes"], said["Platform"]) == ("Not read in this run.", "Not known: platform, topology, network.")
    assert said["Newest patch"].startswith("Not known.")
