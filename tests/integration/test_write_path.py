"""The writer against real servers, through each way of reaching them."""

import json
import os
import subprocess
import sys
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from lab import binaries, faults, kept_proxies
from lab.control_plane import RBAC
from lab.playbooks import ROOT
from lab.processes import THRIFT, wait_for
from lab.standins import crds, legacy_paths
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.commands import CommandApi
from plugins.plugin_utils.access.live.host_proxy import HostProxyApi
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.errors import ApiError, ConflictError, RemediationError
from plugins.plugin_utils.checks.old_releases.scc_priority import SCCS
from plugins.plugin_utils.model import edits
from plugins.plugin_utils.model.reads import Resource, whole_object
from plugins.plugin_utils.model.records import COLLECTION, Record
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.write.handlers import creations
from plugins.plugin_utils.write.lease import Lease
from plugins.plugin_utils.write.record_store import RecordStore
from plugins.plugin_utils.write.write_back import WriteBack
from plugins.plugin_utils.write.writer import Writer

RELEASE = "3.6"
ROLE = f"{RBAC}/clusterroles/subject"
RULES = [{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}]
WAYS = [("3.6", "proxy"), ("3.6", "old commands"), ("4.21", "proxy"), ("4.21", "commands"), ("4.21", "curl")]
EVERY_WAY = pytest.mark.parametrize(("plane", "way"), WAYS, indirect=True)
HELP = {}
"""What each client has said of its flags."""


@pytest.fixture
def way(plane, tmp_path, request):
    kind = getattr(request, "param", "proxy")
    api = proxy = kept_proxies.connect(plane)
    if kind != "proxy":
        shell = LocalShell({"HOME": str(tmp_path), **THRIFT})
        program = binaries.program("1.9", "kubectl") if kind == "old commands" else binaries.oc()
        client = Client.locate(shell, str(program), str(plane.kubeconfig), "lab", 30)
        client._help = HELP.setdefault(program, {})
        api = HostProxyApi(client, lambda: shell) if kind == "curl" else CommandApi(client)
    # Each command starts a client, so only the writer sends any. test_one_proxy.py has a whole run by commands.
    api.aside = proxy if "commands" in kind else api
    lease = Lease(lambda: api.aside, 30, print, pytest.fail)
    surroundings = SimpleNamespace(api=api, progress=print, warn=pytest.fail, note_record=print)
    api.writer = Writer(surroundings, api._client.access, check_mode=False, lease=lease)
    yield api
    lease.release()
    api.close()
    proxy.close()


def planned(way, path, field, value):
    collection, _, name = path.rpartition("/")
    resource = Resource(name, (collection,), name, keep=whole_object)
    snapshot = Snapshot(None, [], resources={resource.key: reader.read(way.aside, resource)})
    return edits.set_fields("step", "Set it", snapshot, resource, snapshot.one(resource), {(field,): value})


def undo_all(way):
    return [way.writer.undo(record) for record in RecordStore(way.aside).newest_first()]


def before_next_patch(way, interfere, lose_reply=False):
    real = way.patch

    def patch(*arguments):
        if "/leases" in arguments[0]:
            return real(*arguments)
        way.patch = real
        interfere()
        real(*arguments)
        if lose_reply:
            raise ApiError(0, "connection reset")
        return None

    way.patch = patch


@pytest.mark.parametrize("original", [{"priority": None}, {"priority": 0}, {"priority": 7}, {}])
def test_null_zero_and_absent_each_come_back_as_they_were(api, way, original):
    crds.replace(api, crds.SCCS, "privileged", **original)
    way.writer.apply("scc_priority", "privileged", planned(way, faults.PRIVILEGED, "priority", 21))
    assert api.get(faults.PRIVILEGED)["priority"] == 21
    undo_all(way)
    assert {key: value for key, value in api.get(faults.PRIVILEGED).items() if key == "priority"} == original


@pytest.mark.parametrize(("field", "value"), [("users", ["b", "a"]), ("emptyDir", {})])
def test_a_new_order_and_an_empty_field_are_written_and_undone(api, way, field, value):
    crds.replace(api, crds.SCCS, "privileged", users=["a", "b"])
    original = api.get(faults.PRIVILEGED).get(field)
    way.writer.apply("acme", "privileged", planned(way, faults.PRIVILEGED, field, value))
    assert api.get(faults.PRIVILEGED)[field] == value
    undo_all(way)
    assert api.get(faults.PRIVILEGED).get(field) == original


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (("metadata", "annotations", "cluster.x-k8s.io/paused"), "", "Unpause the ConfigMap told"),
        (("metadata", "labels", "a.b/c"), "d", "Remove the label a.b/c from the ConfigMap told"),
        (("data", "paused"), "no", "Remove data.paused from the ConfigMap told"),
        (("data", "kept"), "2", 'Put data.kept of the ConfigMap told back to "1"'),
    ],
)
def test_an_undo_says_what_it_has_done(api, way, path, value, said):
    resource = Resource("told", (COLLECTION,), "told", keep=whole_object)
    api.create(COLLECTION, {"metadata": {"name": "told"}, "data": {"kept": "1"}})
    snapshot = Snapshot(None, [], resources={resource.key: reader.read(way, resource)})
    change = edits.set_fields("step", "Set it", snapshot, resource, snapshot.one(resource), {path: value})
    way.writer.apply("acme", "told", change)
    (record,) = RecordStore(way).newest_first()
    first, again = way.writer.undo(record), way.writer.undo(record)
    api.delete(f"{COLLECTION}/told")
    assert first == said
    assert again.startswith("Nothing to undo, because the ConfigMap told is already ")


def test_undo_follows_an_scc_to_the_path_of_the_next_release(plane, api, way):
    crds.replace(api, crds.SCCS, "privileged", priority=None)
    legacy_paths.set_release(plane, "v3.5.5.31")
    snapshot = Snapshot(None, [], resources={SCCS.key: reader.read(way, SCCS)})
    assert snapshot.collection(SCCS) == legacy_paths.LEGACY_SCCS
    privileged = next(scc for scc in snapshot.items(SCCS) if scc["metadata"]["name"] == "privileged")
    change = edits.set_fields("raise", "Raise it", snapshot, SCCS, privileged, {("priority",): 11})
    way.writer.apply("scc_priority", "privileged", change)
    legacy_paths.set_release(plane, "v3.7.23")
    assert undo_all(way) == ["Put priority of the SecurityContextConstraints privileged back to null"]
    assert api.get(faults.PRIVILEGED)["priority"] is None


@EVERY_WAY
def test_an_edit_between_the_read_and_the_write_stands(api, way):
    faults.cluster_role(api, "subject", faults.ACM_RULES)
    theirs = [{**RULES[0], "verbs": ["get"]}]
    change = planned(way, ROLE, "rules", RULES)
    before_next_patch(way, lambda: api.patch(ROLE, {"rules": theirs}))
    with pytest.raises(ConflictError, match="changed by someone else"):
        way.writer.apply("cluster_role", "subject", change)
    assert api.get(ROLE)["rules"] == theirs
    assert faults.records(api) == []


@EVERY_WAY
def test_an_unrelated_edit_is_kept_and_stops_nothing(api, way):
    faults.cluster_role(api, "subject", faults.ACM_RULES)
    change = planned(way, ROLE, "rules", RULES)
    before_next_patch(way, lambda: api.patch(ROLE, {"metadata": {"labels": {"theirs": "yes"}}}))
    way.writer.apply("cluster_role", "subject", change)
    assert api.get(ROLE)["rules"] == RULES
    (record,) = RecordStore(way).newest_first()
    way.writer.undo(record)
    assert (api.get(ROLE)["rules"], api.get(ROLE)["metadata"]["labels"]) == (faults.ACM_RULES, {"theirs": "yes"})
    assert faults.records(api) == []


def edit_before_each_patch(api, way, times):
    def edit():
        api.patch(ROLE, {"metadata": {"labels": {"tick": str(times)}}})
        if times > 1:
            edit_before_each_patch(api, way, times - 1)

    before_next_patch(way, edit)


@pytest.mark.parametrize("plane", ["3.6", "4.21"], indirect=True)
def test_an_object_that_a_controller_keeps_writing_to_is_still_fixed_and_put_back(api, way):
    faults.cluster_role(api, "subject", faults.ACM_RULES)
    change = planned(way, ROLE, "rules", RULES)
    edit_before_each_patch(api, way, 12)
    way.writer.apply("cluster_role", "subject", change)
    assert api.get(ROLE)["rules"] == RULES
    edit_before_each_patch(api, way, 12)
    undo_all(way)
    assert (api.get(ROLE)["rules"], faults.records(api)) == (faults.ACM_RULES, [])


@pytest.mark.parametrize("plane", ["3.6", "4.21"], indirect=True)
def test_an_object_that_never_holds_still_is_named_and_leaves_no_record(api, way):
    faults.cluster_role(api, "subject", faults.ACM_RULES)
    change = planned(way, ROLE, "rules", RULES)
    edit_before_each_patch(api, way, 1000)
    with pytest.raises(RemediationError, match="something else wrote to subject just before each of"):
        way.writer.apply("cluster_role", "subject", change)
    assert (api.get(ROLE)["rules"], faults.records(api)) == (faults.ACM_RULES, [])


def test_a_write_whose_reply_is_lost_counts_and_keeps_its_record(plane, api, way):
    faults.cluster_role(api, "subject", faults.ACM_RULES)
    change = planned(way, ROLE, "rules", RULES)
    before_next_patch(way, lambda: None, lose_reply=True)
    way.writer.apply("cluster_role", "subject", change)
    assert ([verb for verb, _ in plane.writes()], len(faults.records(api))) == (["create", "patch"], 1)


def test_undo_does_not_touch_an_object_that_was_created_anew(api, way):
    faults.cluster_role(api, "subject", faults.ACM_RULES)
    way.writer.apply("cluster_role", "subject", planned(way, ROLE, "rules", RULES))
    faults.cluster_role(api, "subject", RULES)
    with pytest.raises(ConflictError, match=r"created anew.*still has the change.*set rules to \[\{"):
        undo_all(way)
    assert (api.get(ROLE)["rules"], len(faults.records(api))) == (RULES, 1)
    theirs = faults.cluster_role(api, "subject", [{**RULES[0], "verbs": ["get"]}])
    assert undo_all(way) == ["subject has been deleted since, and the change with it"]
    assert (api.get(ROLE), faults.records(api)) == (theirs, [])


BODY = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "subject"}}
BODY["rules"] = RULES
CREATION = edits.create("step", "Create it", [f"{RBAC}/clusterroles"], BODY)


@EVERY_WAY
def test_an_object_that_someone_else_created_under_the_name_stays(api, way):
    way.writer.apply("cluster_role", "subject", CREATION)
    assert len(faults.records(api)) == 1
    api.delete(ROLE)
    theirs = way.aside.create(f"{RBAC}/clusterroles", BODY)
    assert "Someone has created another of that name, which stays" in undo_all(way)[0]
    way.writer.apply("cluster_role", "subject", CREATION)
    assert (api.get(ROLE)["metadata"]["uid"], faults.records(api)) == (theirs["metadata"]["uid"], [])


@pytest.mark.parametrize(
    ("plane", "way", "creator"),
    [
        *((*way, "the run") for way in WAYS),
        # Each way has its own name as a writer, which the server of 3.6 does not note. The times are the server's.
        *((*way, "another program") for way in WAYS if way[0] == "4.21"),
        *((release, "proxy", f"someone {when}") for release in ("3.6", "4.21") for when in ("before it", "later")),
    ],
    indirect=["plane", "way"],
)
def test_a_creation_whose_record_has_no_uid(api, way, creator, monkeypatch):
    if creator == "someone before it":
        way.create(f"{RBAC}/clusterroles", BODY)
        time.sleep(1)
    RecordStore(way.aside).save(Record("cluster_role", "subject", "Create it", False, CREATION.details))
    if creator == "someone later":
        monkeypatch.setattr(creations, "SOON_AFTER", timedelta(0))
        time.sleep(1)
    if creator != "someone before it":
        (api if creator == "another program" else way).create(f"{RBAC}/clusterroles", BODY)
    if creator == "the run":
        assert (undo_all(way), api.find(ROLE), faults.records(api)) == (["Deleted ClusterRole subject"], None, [])
    else:
        with pytest.raises(ConflictError, match="oc delete clusterrole -- subject"):
            undo_all(way)
        assert (api.get(ROLE)["rules"], len(faults.records(api))) == (RULES, 1)


@EVERY_WAY
def test_a_created_object_is_deleted_only_while_it_is_unedited(api, way):
    way.writer.apply("cluster_role", "subject", CREATION)
    api.patch(ROLE, {"rules": faults.ACM_RULES})
    with pytest.raises(ConflictError, match="oc delete configmap ocp-upgrade-cluster-role-"):
        undo_all(way)
    api.patch(ROLE, {"rules": RULES})
    assert (undo_all(way), api.find(ROLE)) == (["Deleted ClusterRole subject"], None)


def test_a_record_of_a_later_format_is_neither_used_nor_dropped(api, way):
    metadata = {"name": "from-the-future", "labels": {"remediation.ocp-upgrade/undo": "scc_priority"}}
    api.create(
        faults.RECORDS.partition("?")[0], {"metadata": metadata, "data": {"record.json": json.dumps({"format": 2})}}
    )
    with pytest.raises(RemediationError, match="release of the collection that wrote it"):
        undo_all(way)
    assert len(faults.records(api)) == 1


@pytest.mark.parametrize(("plane", "way"), [("3.6", "proxy"), ("4.21", "commands")], indirect=True)
def test_pods_are_written_back_and_a_deleted_one_is_passed_over(plane, api, way):
    faults.pod(api, "web-1")
    result = WriteBack(way, print, 60).pods(["shop/web-1", "shop/gone"])
    assert (result.total, result.clean, plane.writes()) == (1, True, [("update", f"{faults.PODS}/web-1")])


def test_the_proxy_is_private_and_does_not_outlive_a_killed_run(plane, tmp_path):
    script = (
        "import sys, time\n"
        "from plugins.plugin_utils.access.live import client, proxy\n"
        "from plugins.plugin_utils.access.shell import LocalShell\n"
        "shell = LocalShell({})\n"
        "api = proxy.ProxyApi(client.Client.locate(shell, *sys.argv[1:], '', 30), shell.environment)\n"
        "api.get('/version')\n"
        "print(api.place.process, api.place.directory, flush=True)\n"
        "time.sleep(60)\n"
    )
    argv = [sys.executable, "-c", script, binaries.oc(), plane.kubeconfig]
    with subprocess.Popen(argv, cwd=ROOT, stdout=subprocess.PIPE, text=True) as run:
        pid, directory = run.stdout.readline().split()
        assert (os.stat(directory).st_mode & 0o777, os.path.exists(f"/proc/{pid}/exe")) == (0o700, True)
        run.kill()
    assert wait_for(
        lambda: not os.path.exists(f"/proc/{pid}/exe") and not os.path.exists(directory), "the proxy to go", 10
    )
