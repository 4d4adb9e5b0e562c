import pytest

from plugins.plugin_utils.cluster import reader
from plugins.plugin_utils.cluster.api import Api
from plugins.plugin_utils.errors import ApiError
from plugins.plugin_utils.rule import decision
from plugins.plugin_utils.rules import RULES
from plugins.plugin_utils.snapshot import Snapshot
from plugins.plugin_utils.versions import Upgrade


class Canned(Api):
    """Objects by plural. A plural that is not given is served and empty, and an exception is raised for its plural."""

    replace = patch = delete = close = None

    def __init__(self, objects):
        self._objects = objects

    def text_once(self, path):
        """`logs` has each pod's log, or its (previous, current) ones."""
        logs = self._objects["logs"][path.split("/")[6]]
        log = logs["previous=false" in path] if isinstance(logs, tuple) else logs
        if isinstance(log, Exception):
            raise log
        return log

    def create(self, collection, body):
        """An access review, which allows the resources in `allowed`."""
        assert collection.endswith("/subjectaccessreviews")
        allowed = body.get("spec", {}).get("resourceAttributes", body).get("resource") in self._objects.get(
            "allowed", ()
        )
        return {"allowed": allowed, "status": {"allowed": allowed}}

    def get_once(self, path):
        path, is_list, _ = path.partition("?")
        *_, plural, name = [*path.split("/"), ""] if is_list else path.split("/")
        found = self._objects.get(plural, [])
        if isinstance(found, Exception):
            raise found
        for item in found:
            item["metadata"] = {"uid": "uid", "creationTimestamp": "2022-01-19T20:00:00Z", **item["metadata"]}
        if is_list:
            return {"items": found}
        for item in found:
            if item["metadata"]["name"] == name:
                return item
        raise ApiError(404, "not found")


@pytest.fixture
def ask():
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
        return decision(RULES[rule], Snapshot.loads(reader.fill(snapshot, Canned(objects)).dumps()))

    return decide
