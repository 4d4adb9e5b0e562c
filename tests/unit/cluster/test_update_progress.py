"""Where an update stands: for the default target, for the next update, and for `restore`."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from lab.cases import troubles
from lab.cases.gates import history, kubelet
from lab.cases.objects import pool, version
from lab.gates import condition
from plugins.plugin_utils.base.versions import Version
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.rollout import progress
from plugins.plugin_utils.model.details import Patch
from plugins.plugin_utils.model.findings import Change
from plugins.plugin_utils.model.plans import PlannedChange
from plugins.plugin_utils.model.records import Record
from plugins.plugin_utils.read.identity import CLUSTER_VERSION, identify

OLD, MULTI, NEW = (f"mirror.lab.invalid/release@sha256:{digit * 8}" for digit in "123")
AT_REST = history(("4.18.9", "Completed", OLD))
TO_MULTI = history(("4.18.9", "Partial", MULTI), ("4.18.9", "Completed", OLD))
UPDATED = history(("4.19.7", "Completed", NEW), ("4.18.9", "Completed", OLD))
CHANGE = Change("fix", "Relax it", Patch(["/apis/policy/v1/poddisruptionbudgets"], "db", "uid", []))


def accepted(status, release, image):
    message = f'Payload version="{release}" image="{image}" architecture="amd64" failure=It is not signed.'
    return condition("ReleaseAccepted", status, "RetrievePayload", message)


def requesting(*conditions, status=AT_REST, **wanted):
    return version(*conditions, spec={"desiredUpdate": wanted}, **status)


def upgrade_of(objects, target=None):
    api = SimpleNamespace(get=lambda _: {}, find={CLUSTER_VERSION: objects["clusterversions"][0]}.get)
    return identify(api, None, target and Version.parse(target))[1].to_json()


@pytest.mark.parametrize(
    ("objects", "target"),
    [
        (requesting(version="4.18.12", image=NEW), "4.18.12"),
        (requesting(accepted(False, "4.19.7", NEW), image=NEW), "4.19.7"),
        (requesting(status=AT_REST | {"availableUpdates": [{"version": "4.19.7", "image": NEW}]}, image=NEW), "4.19.7"),
        (requesting(image="mirror.lab.invalid/release:4.19.7-x86_64"), "4.19.7"),
        (requesting(accepted(True, "4.18.9", OLD), version="4.18.9", architecture="Multi"), "4.18.9"),
        (requesting(accepted(True, "4.18.9", OLD), image=NEW), ""),
        (requesting(version="4.18.9", image=OLD), ""),
        (requesting(version="4.18.2"), ""),
        (requesting(version="latest"), ""),
    ],
)
def test_a_request_that_has_not_begun_is_the_default_target(objects, target):
    assert upgrade_of(objects) == ["4.18.9", target]
    assert upgrade_of(objects, "4.20") == ["4.18.9", "4.20"]


def test_a_move_to_another_image_of_the_same_version_is_an_update_and_an_installation_is_none():
    assert upgrade_of(version(**TO_MULTI)) == ["4.18.9", "4.18.9", "4.18.9"]
    assert upgrade_of(version(**history(("4.18.9", "Partial")))) == ["4.18.9", ""]


@pytest.mark.parametrize(
    ("target", "must_wait"), [("4.20.3", True), ("4.20", True), ("4.19.12", True), ("4.19.9", False), ("4.19", False)]
)
def test_a_target_beyond_the_update_in_progress_has_to_wait(ask, target, must_wait):
    gate = condition("Upgradeable", False, "UpdateInProgress")
    objects = version(gate, condition("Progressing", True), **history(("4.19.9", "Partial"), ("4.19.5", "Completed")))
    findings = ask("update_in_progress", ["4.19.5", target, "4.19.9"], **objects)["findings"]
    assert [(f["blocking"], "Wait until 4.19.9" in f["remedy"]) for f in findings] == [(True, True)] * must_wait


@pytest.fixture
def seen(filled, monkeypatch):
    monkeypatch.setitem(RULES, "progress", SimpleNamespace(options={}, all_reads=lambda _: progress.READS))
    return lambda objects: filled("progress", ["4.18.9", "4.19"], **objects)


@pytest.fixture
def restoring(seen):
    """Why `restore` stops and what it waits for, with a change that was made `then`."""

    def look(now, then=None):
        change = progress.until_upgraded(seen(then or version(**AT_REST)), CHANGE)
        snapshot, held = seen(now), [Record.of("pdb_blocks_drain", "shop/db", change)]
        return progress.why_not_wait(snapshot, held), " ".join(progress.unfinished(snapshot))

    return look


@pytest.mark.parametrize(
    "answer", [accepted(True, "4.18.9", OLD), accepted(True, "4.19.7", NEW), accepted(False, "4.19.6", MULTI)]
)
def test_restore_waits_for_a_request_that_has_not_been_refused(restoring, answer):
    waiting = "The update to 4.19.7 has been requested, and has yet to begin."
    assert restoring(requesting(answer, version="4.19.7", image=NEW)) == ("", waiting)


@pytest.mark.parametrize(
    "answer", [accepted(False, "4.19.7", NEW), condition("Invalid", True, "Bad", "It is not offered")]
)
def test_restore_stops_at_a_refused_request_and_says_why(restoring, answer):
    refusal, _ = restoring(requesting(answer, version="4.19.7", image=NEW))
    assert refusal.startswith("The cluster refuses the update to 4.19.7")
    assert answer["message"] in refusal


def test_restore_goes_by_the_image_too(restoring):
    moved = version(**history(("4.18.9", "Completed", MULTI), ("4.18.9", "Completed", OLD)))
    turned_back = version(**history(("4.18.9", "Completed", OLD), ("4.19.7", "Partial", NEW)))
    assert restoring(version(**TO_MULTI)) == ("", "The update to 4.18.9 is under way.")
    assert restoring(moved | pool("worker")) == ("", "")
    assert "has not happened" in restoring(turned_back)[0]


def test_a_record_without_an_image_goes_by_the_version(restoring):
    then = version(**history(("4.18.9", "Completed")))
    assert "has not happened" in restoring(version(**AT_REST), then)[0]
    assert restoring(version(**UPDATED), then) == ("", "")


def test_a_plan_allows_the_same_change_with_an_image_and_at_a_later_hop(seen):
    def act(change):
        return PlannedChange.of("pdb_blocks_drain", "shop/db", change).act

    def made_at(release):
        return replace(CHANGE, details=replace(CHANGE.details, until_upgraded={"from": release, "under_way": False}))

    today = progress.until_upgraded(seen(version(**AT_REST)), CHANGE)
    assert today.details.until_upgraded["image"] == OLD
    assert act(made_at("4.18.9")) == act(today) == act(made_at("4.18.8"))


IMAGE_ROLLOUTS = {
    "the first image is given to a node": ([("", "a"), ("", "")], 0, True),
    "between two nodes": ([("b", "b"), ("a", "a")], 1, True),
    "between two nodes, with the first image": ([("a", "a"), ("", "")], 1, True),
    "a node has been told, and the pool has yet to say so": ([("a", "b"), ("a", "a")], 2, True),
    "the last node goes back to no image": ([("", ""), ("a", "")], 2, True),
    "every node has the image": ([("b", "b"), ("b", "b")], 2, False),
    "no node has an image, and the pool's count is late": ([("", ""), ("", "")], 1, False),
}


@pytest.mark.parametrize(("images", "updated", "waits"), IMAGE_ROLLOUTS.values(), ids=IMAGE_ROLLOUTS)
def test_restore_waits_for_a_layered_image_under_the_same_configuration(restoring, images, updated, waits):
    workers = troubles.rolling_pool(updated=updated)
    workers["spec"]["configuration"], workers["status"]["machineCount"] = {"name": "old"}, 2
    noted = (
        {key: image for key, image in zip(("currentImage", "desiredImage"), own, strict=True) if image}
        for own in images
    )
    nodes = [troubles.node(f"n{number}", **own) for number, own in enumerate(noted)]
    now = version(**UPDATED) | {"machineconfigpools": [workers], "api_nodes": nodes}
    assert restoring(now) == ("", f"The pool worker has updated {updated} of 2 nodes." * waits)


def test_on_a_hosted_cluster_restore_waits_for_the_nodes(restoring):
    def hosted(*nodes):
        return version(**UPDATED) | {"api_nodes": [kubelet("a", "1.32"), *nodes]}

    behind = hosted(kubelet("b", "1.31"))
    assert restoring(behind) == ("", "These nodes have yet to be updated by their NodePool: b.")
    assert restoring(hosted(kubelet("b", "1.32", unschedulable=True))) == ("", "These nodes are still cordoned: b.")
    assert restoring(hosted()) == restoring(hosted(), then=behind) == restoring(behind | pool("worker")) == ("", "")


def test_on_a_hosted_cluster_only_the_user_can_say_that_a_patch_has_reached_the_nodes(restoring):
    patched = version(**history(("4.18.12", "Completed", NEW))) | {"api_nodes": [kubelet("a", "1.31")]}
    assert "every NodePool has finished" in restoring(patched)[0]
    assert restoring(patched | pool("worker")) == ("", "")
