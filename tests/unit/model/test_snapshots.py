"""Keys that cannot collide, the namespaces that an entry covers, and reading a part anew."""

from functools import partial

import pytest

from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.errors import ApiError, UnreadError
from plugins.plugin_utils.base.objects import key_of, name_of
from plugins.plugin_utils.base.paths import Collection
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.kinds.namespaces import NAMESPACES
from plugins.plugin_utils.cluster.kinds.nodes import NODES
from plugins.plugin_utils.cluster.kinds.pods import PODS
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.reads import Resource
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

COLLECTION = ("/api/v1/pods",)


class Server(GatherApi):
    """Pods by `namespace/name`, and the paths that were listed."""

    few_namespaces = 2

    def __init__(self, *keys):
        self.keys, self.listed = list(keys), []

    def items(self, collection, selector="", fields="", signs=()):
        self.listed.append(wanted := Collection.at(collection).namespace)
        if self.keys is None:
            raise ApiError(403, "no")
        for namespace, name in (key.split("/") for key in self.keys):
            if wanted in ("", namespace):
                yield {"metadata": {"namespace": namespace, "name": name}}

    def gap(self, collection, namespace=""):
        return ""

    def why_unusable(self, collection, needs):
        return ""


def filled(api, *reads, rules=()):
    return reader.fill(Snapshot(Upgrade.from_json(["4.16.1", "4.17"]), list(rules)), api, reads)


def keys(snapshot, resource=PODS):
    return [pod.key for pod in snapshot.items(resource)]


def test_resources_with_one_label_do_not_share_an_entry():
    names, wholes = (Resource("pods", COLLECTION, keep=keep) for keep in (name_of, key_of))
    snapshot = Snapshot.loads(filled(api := Server("a/x"), names, wholes).dumps())
    assert (snapshot.items(names), snapshot.items(wholes), api.listed) == (["x"], ["a/x"], [""])
    assert Resource("pods", COLLECTION, selector="a=b", keep=name_of).key != names.key


def test_a_keep_that_could_differ_under_one_name_is_refused():
    def local(item) -> str:
        return ""

    for keep in (local, lambda _: "", partial(name_of), "".format, keys):
        with pytest.raises(TypeError):
            Resource("pods", COLLECTION, keep=keep)


def test_other_namespaces_are_unread_until_they_are_read():
    snapshot = Snapshot.loads(filled(api := Server("a/x", "b/y", "c/z"), PODS.only_in("a")).dumps())
    for wider in (PODS, PODS.only_in("ab")):
        with pytest.raises(UnreadError, match="Could not read pods"):
            snapshot.items(wider)
    assert keys(reader.fill(snapshot, api, [PODS.only_in("ab")]), PODS.only_in("ab")) == ["a/x", "b/y"]
    assert keys(reader.fill(snapshot, api, [PODS])) == ["a/x", "b/y", "c/z"]
    assert keys(reader.fill(snapshot, api, [PODS.only_in("cd")]), PODS.only_in("cd")) == ["c/z"]
    assert api.listed == ["a", "b", ""]


@pytest.mark.parametrize(
    ("asked", "listed"), [(["a", "b"], ["a", "b"]), (["a", None], [""]), (["ab", "c"], [""]), ([["../x"]], [""])]
)
def test_a_listing_is_narrowed_only_if_all_who_want_it_name_a_few_namespaces(asked, listed):
    filled(api := Server(), *(PODS if within is None else PODS.only_in(within) for within in asked))
    assert api.listed == listed


@pytest.mark.parametrize(("wanted", "known", "requests"), [(20, 20, 20), (21, 83, 1), (21, 84, 21), (21, 0, 21)])
def test_a_large_part_of_the_namespaces_is_listed_at_once(wanted, known, requests):
    (api := Server(*(f"/n{number}" for number in range(known)))).few_namespaces = 200
    api.is_live = True
    snapshot = filled(api, NAMESPACES)
    for resource, expected in ((Resource("names", COLLECTION, keep=name_of), requests), (PODS, wanted)):
        api.listed.clear()
        reader.fill(snapshot, api, [resource.only_in(f"n{number}" for number in range(wanted))])
        assert len(api.listed) == expected


def test_a_gather_is_judged_for_the_namespaces_that_each_rule_asks_for(tmp_path):
    (tmp_path / "namespaces/a/core").mkdir(parents=True)
    (tmp_path / "namespaces/a/core/pods.yaml").write_text("items: [{metadata: {namespace: a, name: x}}]")
    snapshot = filled(api := GatherApi(tmp_path), PODS)
    whole, lacking = (PODS.only_in(names).in_full() for names in ("a", "ab"))
    reader.fill(snapshot, api, [whole, lacking])
    assert keys(snapshot) == keys(snapshot, whole) == ["a/x"]
    assert [bool(snapshot.gap(resource)) for resource in (PODS, whole, lacking)] == [True, False, True]
    assert "may not have all pods" in snapshot.failure(lacking)


def test_a_refresh_replaces_only_the_namespaces_that_it_is_given():
    snapshot = Snapshot.loads(filled(api := Server("a/x", "b/y"), PODS).dumps())
    api.keys = ["b/new", "c/new"]
    assert keys(reader.refresh(snapshot, api, [PODS, NODES], "ac")) == ["b/y", "c/new"]
    assert keys(reader.refresh(snapshot, api, [PODS])) == ["b/new", "c/new"]
    assert api.listed == ["", "a", "c", ""]


def test_a_refresh_that_fails_leaves_nothing_stale_and_the_next_one_reads_it_all():
    snapshot = filled(api := Server("a/x", "b/y"), PODS)
    api.keys = None
    assert reader.refresh(snapshot, api, [PODS], "a").failure(PODS) == "no"
    api.keys = ["b/new"]
    assert keys(reader.refresh(snapshot, api, [PODS], "a")) == ["b/new"]


def test_a_mistake_in_one_rules_reads_is_a_defect_and_stops_no_other(monkeypatch, defects):
    monkeypatch.setattr(RULES["pool_degraded"], "reads", lambda snapshot: {}["typo"])
    snapshot = Snapshot.loads(filled(Server(), rules=["pool_degraded", "node_not_ready"]).dumps())
    broken, other = (decision(RULES[rule], snapshot) for rule in snapshot.rules)
    assert (broken.state, broken.unread, other.state) == ("unknown", [], "clear")
    assert defects.pop().startswith("pool_degraded: KeyError in test_snapshots.py")
