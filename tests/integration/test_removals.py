"""Deleting an object and creating it again, on a real server."""

import json
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

from lab import kept_proxies
from plugins.plugin_utils.base.errors import ApiError, ConflictError, RemediationError
from plugins.plugin_utils.cluster import removals
from plugins.plugin_utils.model.details import Unreadable
from plugins.plugin_utils.model.plans import PlannedChange
from plugins.plugin_utils.model.reads import Resource
from plugins.plugin_utils.model.records import COLLECTION, Record
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.run import changes
from plugins.plugin_utils.write.record_store import RecordStore
from plugins.plugin_utils.write.writer import Writer

RELEASE = "4.21"
MAPS = "/api/v1/namespaces/default/configmaps"
PATH = f"{MAPS}/subject"
BODY = {"metadata": {"name": "subject", "labels": {"team": "a"}}, "data": {"file": "hunter2"}}


class KilledError(BaseException):
    pass


def removable(item) -> removals.Removable | None:
    found = removals.Removable(**removals.removable_fields(item))
    return None if found.deleted else found


@pytest.fixture
def run(plane, api):
    way = kept_proxies.connect(plane)
    surroundings = SimpleNamespace(api=way, progress=print, warn=pytest.fail, note_record=print)
    writer = Writer(surroundings, way._client.access, check_mode=False)
    records = RecordStore(way).newest_first

    def plan(collection=MAPS):
        resource = Resource("objects", (collection,), keep=removable)
        snapshot = Snapshot(None, [], resources={resource.key: reader.read(way, resource)})
        item = next(item for item in snapshot.items(resource) if item.name == "subject")
        return removals.removal("Delete it", snapshot, resource, item)

    def at_the_deletion(act):
        real = way.delete

        def delete(*arguments):
            way.delete = real
            act(lambda: real(*arguments))

        way.delete = delete

    api.delete(PATH)
    api.create(MAPS, BODY)
    yield SimpleNamespace(
        plan=plan,
        apply=lambda change: writer.apply("rule", "default/subject", change),
        undo=lambda: [writer.undo(record) for record in records()],
        records=records,
        at_the_deletion=at_the_deletion,
    )
    for record in records():
        api.delete(f"{COLLECTION}/{record.name}")
    writer.lease.release()
    way.close()


def test_the_object_comes_back_and_only_its_record_shows_its_content(api, run):
    change = run.plan()
    run.apply(change)
    run.apply(change)
    (record,) = run.records()
    assert (api.find(PATH), record.name) == (None, Record.of("rule", "default/subject", change).name)
    shown = (
        change,
        PlannedChange.of("rule", "x", change),
        changes.diff_of_change("x", change),
        changes.diff_of_undo(record, "Done"),
    )
    assert "hunter2" not in str(shown)
    assert (run.undo(), run.records()) == (["Created ConfigMap subject again"], [])
    assert (api.get(PATH)["data"], api.get(PATH)["metadata"]["labels"]) == (BODY["data"], {"team": "a"})


def test_an_edit_at_the_last_moment_is_not_deleted(api, run):
    run.at_the_deletion(lambda send: (api.patch(PATH, {"data": {"file": "newer"}}), send()))
    with pytest.raises(ConflictError, match="changed by someone else"):
        run.apply(run.plan())
    assert (api.get(PATH)["data"], run.records()) == ({"file": "newer"}, [])


def test_what_someone_else_deleted_is_not_brought_back(api, run):
    run.at_the_deletion(lambda send: (api.delete(PATH), send()))
    run.apply(run.plan())
    assert run.records() == []


@pytest.mark.parametrize(
    ("is_sent", "error", "outcome"),
    [
        (False, KilledError(), "ConfigMap subject was never deleted"),
        (True, KilledError(), "Created ConfigMap subject again"),
        (True, ApiError(0, "connection reset"), "Created ConfigMap subject again"),
    ],
)
def test_an_interrupted_deletion_is_undone(api, run, is_sent, error, outcome):
    def interrupt(send):
        if is_sent:
            send()
        raise error

    run.at_the_deletion(interrupt)
    with suppress(KilledError):
        run.apply(run.plan())
    assert (run.undo(), api.get(PATH)["data"], run.records()) == ([outcome], BODY["data"], [])


def test_an_object_made_since_is_never_overwritten(api, run):
    run.apply(run.plan())
    api.create(MAPS, {**BODY, "data": {"file": "theirs"}})
    with pytest.raises(ConflictError, match="someone has created another ConfigMap subject"):
        run.undo()
    assert (api.get(PATH)["data"], len(run.records())) == ({"file": "theirs"}, 1)
    api.patch(PATH, {"data": {"file": "hunter2", "more": "x"}})
    assert (run.undo(), run.records()) == (["ConfigMap subject is back already"], [])


def test_a_finalizer_an_owner_or_a_secret_stops_the_deletion(api, run):
    change = run.plan()
    owner = {"apiVersion": "v1", "kind": "Namespace", "name": "default"}
    owner["uid"] = api.get("/api/v1/namespaces/default")["metadata"]["uid"]
    for key, value, reason in (("finalizers", "a.b/c", "finalizer a.b/c"), ("ownerReferences", owner, "belongs to")):
        api.patch(PATH, {"metadata": {key: [value]}})
        with pytest.raises(RemediationError, match=reason):
            run.apply(change)
        api.patch(PATH, {"metadata": {key: None}})
    secrets = MAPS.replace("configmaps", "secrets")
    api.create(secrets, {"metadata": {"name": "subject"}})
    with pytest.raises(RemediationError, match="must not hold a Secret"):
        run.apply(run.plan(secrets))
    api.delete(f"{secrets}/subject")
    assert run.records() == []


def test_a_record_counts_only_unedited_and_in_its_own_namespace(api, run):
    run.apply(run.plan())
    (record,) = run.records()
    edited = replace(record, details=replace(record.details, body={**record.details.body, "data": {"file": "x"}}))
    api.patch(f"{COLLECTION}/{record.name}", {"data": edited.to_config_map()["data"]})
    assert [found.details for found in run.records()] == [Unreadable()]
    api.delete(f"{COLLECTION}/{record.name}")
    api.create(MAPS, json.loads(json.dumps(record.to_config_map()).replace("kube-system", "default")))
    assert (run.undo(), api.find(PATH)) == ([], None)
    api.delete(f"{MAPS}/{record.name}")
