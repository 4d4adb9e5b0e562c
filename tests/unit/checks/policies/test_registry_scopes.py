"""The lists of allowed and blocked registries, against the scopes that the machine config operator checks from 4.21."""

import pytest

from lab.cases import graphs, policy
from lab.cases.platform import infrastructure
from lab.cases.policy import CONTENT, RELEASE
from lab.cases.supply import mirror_set
from plugins.plugin_utils.base.errors import ApiError

OWNER, CATALOGS = "quay.io/openshift-release-dev", "registry.redhat.io"
CONTENT_OF_5 = f"{OWNER}/ocp-v5.0-art-dev"
TO_4_20, TO_4_21, ON_4_21, TO_4_22 = (
    ["4.19.9", "4.20.33"],
    ["4.20.33", "4.21.28"],
    ["4.21.3", "4.21.28"],
    ["4.21.28", "4.22.9"],
)
MIRRORED = {"imagedigestmirrorsets": [mirror_set()]}


@pytest.fixture
def findings(ask):
    def of(versions, allowed=None, blocked=None, **objects):
        lists = {"allowedRegistries": [CATALOGS, *allowed]} if allowed else {"blockedRegistries": blocked}
        objects.setdefault("clusterversions", [graphs.cluster_version(versions[0], "stable")])
        return ask("registry_policy", versions, images=[policy.registries(**lists)], **objects)["findings"]

    return of


def policies(name, scope):
    return {"clusterimagepolicies": [policy.image_policy(name, scope)]}


@pytest.mark.parametrize(
    ("versions", "allowed", "objects", "added"),
    [
        (TO_4_21, [RELEASE, CONTENT], {}, []),
        (TO_4_22, [RELEASE, CONTENT], {}, [CONTENT_OF_5]),
        (TO_4_22, ["docker.io"], {}, [RELEASE, CONTENT, CONTENT_OF_5]),
        (["4.20.33", "4.22"], [RELEASE, CONTENT], {}, [CONTENT_OF_5]),
        (["4.22.9", "5.0.1"], [RELEASE, CONTENT_OF_5], {}, [CONTENT]),
        (TO_4_22, [OWNER], {}, []),
        (TO_4_22, [RELEASE, CONTENT], {"infrastructures": [infrastructure("AWS", "External")]}, []),
        (ON_4_21, [RELEASE, CONTENT], policies("openshift", f"{OWNER}/more"), [f"{OWNER}/more"]),
    ],
)
def test_every_scope_of_the_releases_policy_is_allowed(findings, versions, allowed, objects, added):
    lists = [change["after"] for found in findings(versions, allowed, **objects) for change in found["proposed"]]
    assert lists == [{"spec.registrySources.allowedRegistries": [CATALOGS, *allowed, *added]}] * bool(added)


@pytest.mark.parametrize(
    ("versions", "entry", "objects", "expected"),
    [
        (TO_4_21, "quay.io", MIRRORED, "stalls"),
        (TO_4_21, "*.io", MIRRORED, "stalls"),
        (TO_4_21, OWNER, MIRRORED, "stalls"),
        (TO_4_22, RELEASE, MIRRORED, "stalls"),
        (TO_4_22, CONTENT_OF_5, {}, "fixable"),
        (TO_4_21, CONTENT_OF_5, {}, None),
        (TO_4_21, RELEASE, MIRRORED, None),
        (TO_4_20, "quay.io", MIRRORED, "advice"),
        (TO_4_21, "quay.io", {}, "advice"),
        (TO_4_21, "quay.io", {"imagedigestmirrorsets": [mirror_set({RELEASE: "quay.io/acme/release"})]}, "advice"),
    ],
)
def test_a_blocked_entry_stalls_where_the_operator_keeps_it_over_a_scope(findings, versions, entry, objects, expected):
    found = findings(versions, blocked=[entry], **objects)
    kinds = ["fixable" if one["proposed"] else "stalls" if one["blocking"] else one["effect"] for one in found]
    assert next(iter(kinds), None) == expected
    assert ("NeverContactSource" in str(found)) == (expected == "stalls")


@pytest.mark.parametrize(
    ("lists", "is_conflict"),
    [
        ({"allowed": [OWNER]}, True),
        ({"allowed": [OWNER, "*.example.com"]}, False),
        ({"blocked": ["registry.example.com"]}, True),
        ({"blocked": ["registry.example.com/apps/old"]}, False),
    ],
)
def test_a_scope_of_your_own_policy_is_reported_and_never_allowed_for_you(findings, lists, is_conflict):
    found = findings(ON_4_21, **lists, **policies("apps", "registry.example.com/apps"))
    expected = [("clusterimagepolicy/apps", True, [])] * is_conflict
    assert [(one["object"], one["blocking"], one["proposed"]) for one in found] == expected


def test_unread_policies_are_unknown_and_hide_no_known_scope(findings):
    found = findings(TO_4_22, [RELEASE, CONTENT], clusterimagepolicies=ApiError(403, "no"))
    assert [one["status"] for one in found] == ["open", "unknown"]
