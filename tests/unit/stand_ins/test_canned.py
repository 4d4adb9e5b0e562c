"""The unit tests' server must let no wrong group, version, scope or selector pass."""

from dataclasses import replace

import pytest

from lab import served
from lab.cases.objects import item
from lab.cases.workloads import webhook
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.objects import name_of
from plugins.plugin_utils.cluster.kinds import webhooks
from plugins.plugin_utils.model.reads import Resource, existence
from plugins.plugin_utils.read import reader

PODS = [
    item("a/web", metadata={"labels": {"app": "web", "tier": ""}}, spec={"nodeName": "n1"}),
    item("a/db", metadata={"labels": {"app": "db"}}),
    item("b/bare"),
]


@pytest.mark.parametrize(
    "path",
    [
        "/apis/policy/v1/deployments",
        "/apis/apps/v2/deployments",
        "/apis/apps/v1/deployment",
        "/api/v1/namespaces/a/nodes",
        "/api/v1/pods/web",
        "/api/v1/pods?fieldSelector=spec.priority%3D1",
    ],
)
def test_a_request_that_no_cluster_answers_fails_the_test(canned, path):
    with pytest.raises(served.NoSuchRequestError):
        canned(pods=PODS).get(path)


def test_a_malformed_label_selector_is_a_bad_request(canned):
    with pytest.raises(ApiError, match="not a label selector"):
        list(canned(pods=PODS).items("/api/v1/pods", "app: web"))


def test_the_reader_does_not_take_a_wrong_group_for_an_absent_kind(canned):
    wrong = Resource("pools", ("/apis/machine.openshift.io/v1/machineconfigpools",), optional=True, keep=existence)
    with pytest.raises(served.NoSuchRequestError):
        reader.read(canned(), wrong)


def test_namesakes_in_two_groups_are_kept_apart(canned):
    api = canned(networks=[item("operator")], **{"networks.config.openshift.io": [item("config")]})
    for group in ("operator", "config"):
        assert list(map(name_of, api.items(f"/apis/{group}.openshift.io/v1/networks"))) == [group]


@pytest.mark.parametrize(
    ("selector", "fields", "names"),
    [
        ("app", "", "web db"),
        ("!app", "", "bare"),
        ("app=web,tier=", "", "web"),
        ("app!=web", "", "db bare"),
        ("app in (db, x),!tier", "", "db"),
        ("app notin (db)", "", "web bare"),
        ("", "metadata.name=db", "db"),
        ("", "spec.nodeName!=n1,metadata.namespace=b", "bare"),
    ],
)
def test_selectors_are_applied(canned, selector, fields, names):
    assert list(map(name_of, canned(pods=PODS).items("/api/v1/pods", selector, fields))) == names.split()


def test_a_rule_with_a_wrong_label_selector_gives_a_wrong_answer(ask, monkeypatch):
    def state():
        return ask("webhook_unreachable", ["4.16.9", "4.17"], **webhook(ready=True))["state"]

    assert state() == "clear"
    monkeypatch.setattr(webhooks, "Resource", lambda *args, **given: misspelt(Resource(*args, **given)))
    assert state() == "found"


def misspelt(resource):
    return replace(resource, selector=resource.selector.replace("service-name", "service"))


@pytest.mark.parametrize(("release", "served_version"), [((4, 7), "v1beta1"), ((4, 12), "v1")])
def test_a_release_serves_only_its_own_versions(canned, release, served_version):
    api = type(canned())({}, release)
    assert list(api.items(f"/apis/policy/{served_version}/poddisruptionbudgets")) == []
    with pytest.raises(ApiError, match="could not find"):
        api.get(f"/apis/policy/{'v1beta1' if served_version == 'v1' else 'v1'}/poddisruptionbudgets")
