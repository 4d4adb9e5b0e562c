"""What a disconnected cluster needs, as far as its own objects tell."""

import pytest

from lab.cases import graphs
from lab.cases.objects import item
from lab.cases.supply import COMPONENTS, disconnected, mirror_set, signature
from plugins.plugin_utils.cluster.kinds.mirrors import MirrorRule, mirrors_of

OWNER = "quay.io/openshift-release-dev"
SIGNED = disconnected("4.17.5")
CONNECTED = [graphs.cluster_version("4.16.9", "stable-4.17", "4.17.5")]


def cut_off(reason, running=None):
    version = graphs.cluster_version("4.16.9", "", unreachable=reason)
    version["status"]["history"][0]["image"] = running or graphs.image("4.16.9")
    return [version]


def rules(mirrors, **fields):
    return {"imagedigestmirrorsets": [mirror_set(mirrors, **fields)]}


CACHE = rules({"quay.io": "pull-through.example.com"})


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ({}, []),
        (rules({OWNER: "mirror.example.com/all"}), []),
        (rules({graphs.RELEASES: "mirror.example.com/a"}), [("rules", "open")]),
        (rules({COMPONENTS: "mirror.example.com/a"}), [("rules", "open")]),
        ({"configmaps": [signature(graphs.digest("4.17.4"))]}, [("4.17.5/signature", "open")]),
        (
            {"configmaps": [{**SIGNED["configmaps"][0], "metadata": {"name": "bare"}}]},
            [("4.17.5/signature", "open")],
        ),
        ({"clusterversions": cut_off("NoChannel")}, [("4.17.5/signature", "unknown")]),
        (
            {"clusterversions": cut_off("NoChannel"), "configmaps": [signature(graphs.digest("4.16.9"))]},
            [("4.17.5/signature", "open")],
        ),
        (
            {
                "clusterversions": cut_off("NoChannel", "mirror.example.com/a@sha256:0"),
                **rules({COMPONENTS: "m.example/b"}),
            },
            [("4.17.5/signature", "unknown")],
        ),
        ({"clusterversions": cut_off("RemoteFailed"), "configmaps": []}, [("4.17.5/signature", "open")]),
        ({"clusterversions": cut_off("NoChannel"), "configmaps": [], **CACHE}, [("4.17.5/signature", "unknown")]),
        (
            {"clusterversions": cut_off("NoChannel"), "configmaps": [], **rules({graphs.RELEASES: "m.example/a"})},
            [("rules", "unknown"), ("4.17.5/signature", "unknown")],
        ),
        ({"clusterversions": cut_off("RemoteFailed"), "imagedigestmirrorsets": []}, [("rules", "unknown")]),
        ({"clusterversions": CONNECTED, "configmaps": [], **rules(None, mirrorSourcePolicy="NeverContactSource")}, []),
    ],
)
def test_rules_and_signatures(ask, objects, expected):
    answer = ask("release_not_mirrored", ["4.16.9", "4.17.5"], **SIGNED | objects)
    assert [(found["object"], found["status"]) for found in answer["findings"]] == expected
    assert answer["state"] != "not_applicable"


@pytest.mark.parametrize(
    "objects",
    [
        {"clusterversions": CONNECTED},
        {"clusterversions": cut_off("VersionNotFound"), "configmaps": [], **CACHE},
        {"clusterversions": cut_off("NoChannel"), "imagedigestmirrorsets": []},
        rules({"docker.io": "mirror.example.com/hub"}),
        rules({OWNER: "arosvc.azurecr.io/openshift-release-dev"}),
        {"infrastructures": [item("cluster", status={"controlPlaneTopology": "External"})]},
    ],
)
def test_a_cluster_that_does_not_depend_on_a_mirror_of_yours(ask, objects):
    assert ask("release_not_mirrored", ["4.16.9", "4.17.5"], **disconnected() | objects)["state"] == "not_applicable"


@pytest.mark.parametrize(
    ("target", "expected"), [("4.21.2", ["4.21.2/sigstore"]), ("5.0.1", ["rules", "5.0.1/sigstore"])]
)
def test_what_later_releases_need_too(ask, target, expected):
    start = "4.20.9" if target < "5" else "4.22.9"
    version = graphs.cluster_version(start, "stable-4.21", target)
    version["spec"]["upstream"] = "https://updates.example.com/graph"
    answer = ask("release_not_mirrored", [start, target], **disconnected(target) | {"clusterversions": [version]})
    assert [found["object"] for found in answer["findings"]] == expected


@pytest.mark.parametrize(
    ("versions", "mirrors", "is_in_doubt"),
    [
        (["4.21.28", "4.22.9"], None, True),
        (["4.20.33", "4.21.28"], {"quay.io": "pull-through.example.com"}, True),
        (["4.21.28", "4.22.9"], {COMPONENTS: "mirror.example.com/a"}, True),
        (["4.20.33", "4.21.28"], {COMPONENTS: "mirror.example.com/a"}, False),
        (["4.19.9", "4.20.33"], None, False),
        (["4.21.28", "4.22.9"], {"docker.io": "mirror.example.com/hub"}, False),
        (["4.21.28", "4.22.9"], {OWNER: "arosvc.azurecr.io/openshift-release-dev"}, False),
    ],
)
def test_a_connected_cluster_needs_sigstore_signatures_in_its_mirror_too(ask, versions, mirrors, is_in_doubt):
    connected = [graphs.cluster_version(versions[0], "stable-4.22", versions[1])]
    findings = ask("release_not_mirrored", versions, clusterversions=connected, **rules(mirrors))["findings"]
    expected = [(f"{versions[1]}/sigstore", "unknown", True)] * is_in_doubt
    assert [(found["object"], found["status"], found["waivable"]) for found in findings] == expected


def test_the_most_specific_source_wins():
    def mirrored(*sources):
        return mirrors_of(
            [MirrorRule(source, [f"m{n}.example"], False) for n, source in enumerate(sources)], "a.io/b/c"
        )

    assert mirrored("a.io", "a.io/b", "a.io/b/cd", "a.io/b") == ["m1.example/c", "m3.example/c"]
    assert (mirrored("*.io"), mirrored("*.io", "a.io"), mirrored("a.i")) == (["m0.example/b/c"], ["m1.example/b/c"], [])
