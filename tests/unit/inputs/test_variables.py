import pytest

from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.base.versions import Upgrade, Version
from plugins.plugin_utils.checks.permissions import grants
from plugins.plugin_utils.inputs.settings import Settings
from plugins.plugin_utils.model import variables
from plugins.plugin_utils.model.variables import Variables

ACCOUNT = {"kind": "ServiceAccount", "namespace": "tools", "name": "agent"}
RULE = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}


def settings(on_master=False, **given):
    return Settings.read(Variables(given.get), on_master)


@pytest.mark.parametrize(
    ("text", "release", "patch"),
    [
        ("v1.1.1-21-gbc1a879", (3, 1), 1),
        ("v1.4.0+208f053", (3, 4), 0),
        ("v3.4.0.15+git.derp", (3, 4), 0),
        ("v3.6.173.0.96", (3, 6), 173),
        ("v3.7.0-0.127.0", (3, 7), 0),
        ("4.1.0-rc.3", (4, 1), 0),
        (" V4.20\r", (4, 20), None),
        ("4.3.z", (4, 3), None),
        (3.7, (3, 7), None),
    ],
)
def test_version_spellings(text, release, patch):
    version = variables.version(text)
    assert (version.release, version.patch) == (release, patch)


@pytest.mark.parametrize(
    "text",
    [
        "4",
        "4,3",
        "latest",
        "4.3.18; id",
        "1.22.4",
        "3.12",
        4.2,
        4.1,
        3.1,
        True,
        ["4.3"],
        pytest.param("9" * 10**6, id="huge"),
    ],
)
def test_what_is_not_a_version_is_refused_briefly(text):
    with pytest.raises(InputError, match=r"^remediation_target_version: .{10,200}$"):
        settings(remediation_target_version=text)


@pytest.mark.parametrize(
    ("now", "then"),
    [
        ("3.6.1", "3.7"),
        ("3.7.2", "3.9"),
        ("3.11.9", "3.11"),
        ("1.5.1", "3.6"),
        ("4.9.1", "4.10"),
        ("4.23.1", "5.1"),
        ("5.0.1", "5.1"),
    ],
)
def test_the_next_minor(now, then):
    assert str(Version.parse(now).next_minor()) == then


@pytest.mark.parametrize(
    "name", ["4.19.7", "4.19.0-rc.1", "4.19.0-ec.2", "4.19.0-okd-scos.5", "4.11.0-0.okd-2022-07-29"]
)
@pytest.mark.parametrize("tag", ["", "-x86_64", "-aarch64", "-ppc64le", "-s390x", "-multi", "-multi-x86_64", "+amd64"])
def test_the_tag_of_a_releases_image_names_the_release(name, tag):
    assert str(settings(remediation_target_version=name + tag).target_version) == name


@pytest.mark.parametrize(
    ("versions", "hops"),
    [
        (["4.18.9", "4.18.12"], ["4.18 to 4.19"]),
        (["4.18.9", "4.21", "4.19.2"], ["4.19 to 4.20", "4.20 to 4.21"]),
        (["4.22.1", "4.23"], ["4.22 to 4.23"]),
        (["4.22.1", "5.1"], ["4.22 to 5.0", "5.0 to 5.1"]),
        (["4.23.1", "5.2"], ["4.23 to 5.1", "5.1 to 5.2"]),
        (["3.11.1", "4.1"], ["3.11 to 4.0", "4.0 to 4.1"]),
    ],
)
def test_the_hops_of_a_path(versions, hops):
    upgrade = Upgrade.from_json(versions)
    assert [str(upgrade.hop(release)) for release in upgrade.path] == hops


def test_a_target_that_nobody_named_is_still_known_as_such_in_the_next_task():
    version = Version.parse("4.18.9")
    for target, is_assumed in ((version.next_minor(), True), (Version.parse("4.19"), False)):
        passed_on = Upgrade.from_json(Upgrade(version, target).to_json()).target
        assert (str(passed_on), passed_on.is_assumed) == ("4.19", is_assumed)


@pytest.mark.parametrize(
    "value",
    [
        ["scc_priority", "cluster_role"],
        "scc_priority, Cluster_Role,",
        "['scc_priority','cluster_role']",
        "[scc_priority, cluster_role]",
    ],
)
def test_lists_as_yaml_ini_and_extra_vars_spell_them(value):
    assert settings(remediation_only=value).selected == ["cluster_role", "scc_priority"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"remediation_only": "scc_priority", "remediation_skip": "scc_priority"}, "leave no rule"),
        ({"remediation_skip": {"a": 1}}, "neither a list"),
        ({"remediation_graph_data": "/nonexistent"}, "cannot be read: No such file"),
        ({"samples_operator_timeout": "-1"}, "whole number of seconds"),
        ({"flexvolume_drivers": "a b"}, "not a driver's name"),
    ],
)
def test_settings_that_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        settings(**given)


def test_the_kubeconfig_falls_back_on_openshift_ansibles():
    assert settings(on_master=True).kubeconfig == "/etc/origin/master/admin.kubeconfig"
    assert settings(openshift_kubeconfig_path="~/4").kubeconfig == "~/4"
    assert settings(on_master=True, remediation_kubeconfig="mine").kubeconfig == "mine"


@pytest.mark.parametrize(
    ("subject", "rule", "message"),
    [
        ({"kind": "ServiceAccount", "name": "agent"}, RULE, "valid name and namespace"),
        ({**ACCOUNT, "namespace": "a/../b"}, RULE, "valid name and namespace"),
        ({"kind": "Group", "name": "system:unauthenticated"}, RULE, "anyone who can reach"),
        ({**ACCOUNT, "kind": "Robot"}, RULE, "kind is none of"),
        (ACCOUNT, {**RULE, "resourceName": ["one"]}, "unknown key resourceName"),
        (ACCOUNT, {**RULE, "resourceNames": [""]}, "blank entry"),
        (ACCOUNT, {**RULE, "resourceNames": []}, "resourceNames is empty"),
        (ACCOUNT, {**RULE, "verbs": "get"}, "not a list"),
        (ACCOUNT, {**RULE, "verbs": ["get,list"]}, "would never match"),
        (ACCOUNT, {**RULE, "resources": ["Pods"]}, "would never match"),
        (ACCOUNT, {"resources": ["pods"], "verbs": ["get"]}, "needs apiGroups"),
        (ACCOUNT, {**RULE, "nonResourceURLs": ["/x"]}, "both"),
        (ACCOUNT, {key: [f"w{n}" for n in range(999)] for key in RULE}, "more than 2000"),
    ],
)
def test_a_faulty_grant_is_refused_and_never_widened(subject, rule, message):
    with pytest.raises(ValueError, match=f"entry 1: .*{message}"):
        grants.parse([{"subject": subject, "rules": [rule]}])
