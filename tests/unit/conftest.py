from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from lab import served
from lab.cases import OPTIONS
from lab.cases.objects import PATH
from lab.cases.troubles import ago
from lab.coreos import CoreOs
from plugins.plugin_utils.access.api import Api
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.paths import Collection
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.permissions.permissions import Permission
from plugins.plugin_utils.cluster.rule_bases import Explained
from plugins.plugin_utils.model import decisions
from plugins.plugin_utils.model.decisions import Decision, decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.verdict.root_causes import by_root_cause, with_their_tests
from tools import deploy


class Canned(Api):
    """Objects by plural, or by PLURAL.GROUP where an earlier group in `lab.served` has that plural too.

    A kind that is not given is served and empty, and an exception is raised for its kind. A request that no cluster
    would answer fails the test. Given a release, it serves only that release's versions of each API.
    """

    replace = patch = delete = close = None

    def __init__(self, objects, release=None, selects_fields=True):
        self._objects, self._release, self._selects_fields = objects, release, selects_fields
        self.asked, self.inspected, self.has_left_out_by_field = set(), [], False

    def _locate(self, path):
        kind, *place = served.locate(path)
        if self._release and served.kubernetes_minor(self._release) not in kind.minors:
            raise ApiError(404, "the server could not find the requested resource")
        return kind, *place

    def text_once(self, path):
        """`logs` has each pod's log, or its (previous, current) ones."""
        if path == "/healthz":
            return "ok"
        kind, _, pod = self._locate(urlsplit(path).path.removesuffix("/log"))
        assert (kind.plural, urlsplit(path).path[-4:]) == ("pods", "/log")
        logs = self._objects.get("logs", {}).get(pod, "")
        log = logs["previous=false" in path] if isinstance(logs, tuple) else logs
        if isinstance(log, Exception):
            raise log
        return log

    def create(self, collection, body):
        """An access review, which allows the resources in `allowed`."""
        assert self._locate(collection)[0].plural == "subjectaccessreviews"
        allowed = body.get("spec", {}).get("resourceAttributes", body).get("resource") in self._objects.get(
            "allowed", ()
        )
        return {"allowed": allowed, "status": {"allowed": allowed}}

    def run_in_pods(self, job, pods):
        """`insides` has the made-up node behind each pod, or what comes back in its place."""
        replies = {pod: self._objects["insides"][pod] for pod in pods}
        self.inspected += pods
        script = f"seconds=30\n{job.script}".encode()
        return {
            pod: reply.run([*job.prefix, "sh", "-s"], script).stdout.decode() if isinstance(reply, CoreOs) else reply
            for pod, reply in replies.items()
        }

    def ask_monitoring(self, urls, authority, paths):
        """It has `alerts`, and `samples` for any query but those in `queries`. `monitoring` is a reply to anything."""
        for key in ("monitoring", "alerts", "samples"):
            if isinstance(self._objects.get(key), Exception):
                raise self._objects[key]
        return {path: self._objects.get("monitoring", self._measured(path)) for path in paths}

    def _measured(self, path):
        query = dict(parse_qsl(urlsplit(path).query)).get("query")
        result = self._objects.get("queries", {}).get(query, self._objects.get("samples", []))
        data = {"resultType": "vector", "result": result} if query else {"alerts": self._objects.get("alerts", [])}
        return result if isinstance(result, dict | Exception) else {"status": "success", "data": data}

    def get_once(self, path):
        if path == "/version":
            return {}
        path, _, query = path.partition("?")
        kind, namespace, name = self._locate(path)
        self.asked.add(permission("get", *path.rsplit("/", 1)) if name else permission("list", path))
        found = self._objects.get(served.key_of(kind), [])
        if isinstance(found, Exception):
            raise found
        for item in found:
            item["metadata"] = {"uid": "uid", "creationTimestamp": "2022-01-19T20:00:00Z", **item["metadata"]}
        found = [item for item in found if namespace in ("", item["metadata"].get("namespace", namespace))]
        if name:
            for item in found:
                if item["metadata"]["name"] == unquote(name):
                    return item
            raise ApiError(404, "not found")
        selectors = dict(parse_qsl(query))
        try:
            found = served.by_labels(found, selectors.get("labelSelector"))
        except ValueError as error:
            raise ApiError(400, str(error)) from None
        selected = served.by_fields(found, selectors.get("fieldSelector"), kind.plural)
        self.has_left_out_by_field |= len(selected) < len(found)
        return {"items": selected if self._selects_fields else found}


def serving(objects, snapshot, **options):
    return Canned(objects, snapshot.upgrade.version.release, **options)


def permission(verb, collection, name=""):
    kind = Collection.at(collection)
    return Permission(verb, kind.group, kind.plural, name, namespace=kind.namespace)


def undeclared(rule, asked, answer):
    """What the rule read or would write, and the shipped ClusterRoles would not allow."""
    verbs = {"patch": "patch", "create": "create", "run_cron_job": "create", "delete": "delete", "recreate": "delete"}
    verbs |= {"remove": "delete", "rewrite": "patch", "switch_channel": "patch"}
    changes = [c for f in answer["findings"] for c in (*f["changes"], *f["proposed"]) if c["action"] in verbs]
    written = {
        permission(verb, change["details"]["collections"][0], change["details"]["name"])
        for change in changes
        for verb in ("get", verbs[change["action"]])
    }
    declared = {*deploy.reading(rule), *deploy.writing(rule)}
    return [needed for needed in asked | written if declared.isdisjoint({needed, *needed.wider()})]


@pytest.fixture(autouse=True)
def defects(monkeypatch):
    """A rule that raises an exception is `unknown`, which must not pass for the answer that a test expects.

    A test that means to cause one takes it out of this list.
    """
    seen = []

    def noted(*fields):
        decided = Decision(*fields)
        seen.extend([f"{decided.rule}: {decided.defect}"] * bool(decided.defect))
        return decided

    monkeypatch.setattr(decisions, "Decision", noted)
    yield seen
    assert seen == []


@pytest.fixture
def ask(monkeypatch):
    """Reads what the rule declares and asks it, through the snapshot's text form as a playbook does."""

    def decide(rule, versions, options=None, nodes=None, observations=None, **objects):
        """`nodes` are inspected hosts, so the API's Node objects are given as `api_nodes`."""
        objects["nodes"] = objects.pop("api_nodes", [])
        defaults = {name: option.default for name, option in RULES[rule].options.items()}
        snapshot = Snapshot(
            Upgrade.from_json(versions), [rule], defaults | (options or {}), {}, nodes or {}, observations or {}
        )
        if not RULES[rule].applies(snapshot.upgrade, snapshot.options):
            return {"state": "not_applicable", "findings": [], "notes": []}
        snapshot.time = ago(0)
        unread = replace(snapshot, resources={}, defects={}, odd={})
        with monkeypatch.context() as patched:
            patched.setattr(reader, "_note_malformed", lambda *about: pytest.fail(f"A view refuses an object: {about}"))
            stored = reader.fill(snapshot, api := serving(objects, snapshot)).dumps()
        decided = decision(RULES[rule], Snapshot.loads(stored))
        if api.has_left_out_by_field:
            # A gather applies no field selector, so one must only save reading.
            stored = reader.fill(unread, serving(objects, unread, selects_fields=False)).dumps()
            assert decision(RULES[rule], Snapshot.loads(stored)) == decided
        # As in report.json, the remedy ends with the commands.
        answer = encode(replace(decided, findings=[replace(found, remedy=found.to_do) for found in decided.findings]))
        if snapshot.upgrade.version.release >= (4, 0):
            assert undeclared(RULES[rule], api.asked, answer) == []
        return answer

    return decide


@pytest.fixture
def diagnose():
    """The findings of the rules that follow a fault, and of those that they lead to, as the report joins them."""
    rules = [rule for rule in RULES.values() if isinstance(rule, Explained) and rule.id != "target_not_offered"]

    def findings(versions, time=None, **objects):
        upgrade, objects["nodes"] = Upgrade.from_json(versions), objects.pop("api_nodes", [])
        options = {name: option.default for rule in rules for name, option in rule.options.items()}
        chosen = [rule for rule in rules if rule.applies(upgrade, options)]
        snapshot = Snapshot(upgrade, [rule.id for rule in chosen], options, time=time or ago(0))
        stored = reader.fill(snapshot, api := serving(objects, snapshot)).dumps()
        declared = {permission for rule in chosen for permission in deploy.reading(rule)}
        assert [needed for needed in api.asked if declared.isdisjoint({needed, *needed.wider()})] == []
        found = with_their_tests([decision(rule, Snapshot.loads(stored)) for rule in chosen])
        return by_root_cause(found)

    return findings


@pytest.fixture
def canned():
    return lambda **objects: Canned(objects)


@pytest.fixture
def filled():
    """The snapshot alone, for objects that need not be well formed."""

    def fill(rule, versions, **objects):
        objects["nodes"] = objects.pop("api_nodes", [])
        options = {name: option.default for name, option in RULES[rule].options.items()}
        snapshot = Snapshot(Upgrade.from_json(versions), [rule], options)
        return reader.fill(snapshot, serving(objects, snapshot))

    return fill


@pytest.fixture
def one(ask):
    def finding(rule, objects, versions=PATH, approve=()):
        (found,) = ask(rule, versions, {"remediation_approve": list(approve), **OPTIONS.get(rule, {})}, **objects)[
            "findings"
        ]
        return found

    return finding


@pytest.fixture
def snapshot_for():
    """The snapshot that these rules would be given, after a trip through its text form."""

    def fill(rules, versions, options=None, **objects):
        defaults = {name: option.default for rule in rules for name, option in RULES[rule].options.items()}
        snapshot = Snapshot(Upgrade.from_json(versions), rules, defaults | (options or {}), time=ago(0))
        stored = Snapshot.loads(reader.fill(snapshot, serving(objects, snapshot)).dumps())
        assert stored.defects == {}
        return stored

    return fill
