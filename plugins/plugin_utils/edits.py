"""Changes to API objects as rules plan them, and the field arithmetic behind them."""

import json
from collections.abc import Mapping
from typing import Any

from .findings import Change
from .objects import Json, dig, name_of, namespace_of
from .snapshot import Resource, Snapshot

Path = tuple[str, ...]


def state_of(item: Json, path: Path | list[str]) -> Json:
    """{"value": ...}, or {} for an absent field. Absent, null and 0 are three different originals."""
    value: Any = item
    for key in path:
        if not isinstance(value, dict) or key not in value:
            return {}
        value = value[key]
    return {"value": value}


def equivalent(one: Json, other: Json) -> bool:
    """Whether two states differ only by a server's re-encoding, which is nobody's edit."""
    return bool(_essence(one.get("value")) == _essence(other.get("value")))


def _essence(value: Any) -> Any:
    """Servers add and drop empty fields, fill in a subject's apiGroup, and on 3.x sort a rule's words."""
    if isinstance(value, dict):
        inner = {key: _essence(field) for key, field in value.items() if key != "apiGroup"}
        return {key: field for key, field in inner.items() if field is not None} or None
    if isinstance(value, list):
        words = all(isinstance(entry, str) for entry in value)
        return (sorted(value) if words else [_essence(entry) for entry in value]) or None
    return value


def operations(item: Json, wanted: Mapping[Path, Json]) -> list[Json]:
    """A JSON patch that gives fields these states, if the object is still as it was read.

    Only `test` makes a reliable condition: a 1.9 server answers a stale resourceVersion on a custom resource with 500.
    """
    patch = [{"op": "test", "path": "/metadata/resourceVersion", "value": item["metadata"]["resourceVersion"]}]
    added: set[Path] = set()
    for path, state in wanted.items():
        if state:
            for parent in (path[:length] for length in range(1, len(path))):
                if parent not in added and state_of(item, parent).get("value") is None:
                    added.add(parent)
                    patch.append({"op": "add", "path": _pointer(parent), "value": {}})
            patch.append({"op": "add", "path": _pointer(path), "value": state["value"]})
        elif state_of(item, path):
            patch.append({"op": "remove", "path": _pointer(path)})
    return patch


def _pointer(path: Path) -> str:
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path)


def spelled(state: Json) -> str:
    return json.dumps(state["value"]) if state else "unset"


def within(namespace: str, collection: str) -> str:
    root, _, plural = collection.rpartition("/")
    return f"{root}/namespaces/{namespace}/{plural}" if namespace and "/namespaces/" not in root else collection


def _target(snapshot: Snapshot, resource: Resource, item: Json) -> Json:
    # The other paths are kept because an upgrade can move the object before it is restored.
    paths = dict.fromkeys([snapshot.collection(resource), *resource.collections])
    collections = [within(namespace_of(item), path) for path in paths]
    return {"collections": collections, "name": name_of(item), "uid": item["metadata"]["uid"]}


def set_fields(
    step: str,
    description: str,
    snapshot: Snapshot,
    resource: Resource,
    item: Json,
    values: Mapping[Path, Any],
    temporary: bool = False,
) -> Change:
    fields = [{"path": list(p), "before": state_of(item, p), "after": {"value": v}} for p, v in values.items()]
    return Change(
        step,
        "patch",
        description,
        {**_target(snapshot, resource, item), "fields": fields},
        before={".".join(path): state["value"] for path in values if (state := state_of(item, path))},
        after={".".join(path): value for path, value in values.items()},
        temporary=temporary,
    )


def create(step: str, description: str, collections: list[str], body: Json) -> Change:
    return Change(
        step, "create", description, {"collections": collections, "name": name_of(body), "body": body}, after=body
    )


def recreate(
    step: str, description: str, snapshot: Snapshot, resource: Resource, item: Json, keep: list[Path], wait: int
) -> Change:
    """Delete an object that its operator creates anew. Undoing the change puts the kept fields into the new one."""
    fields = [{"path": list(path), "before": state_of(item, path)} for path in keep]
    as_read = {path: dig(item, *path.split(".")) for path in ("spec", "metadata.labels", "metadata.annotations")}
    details = {**_target(snapshot, resource, item), "fields": fields, "as_read": as_read, "wait": wait}
    return Change(step, "recreate", description, details, {"spec": item.get("spec")}, observation=step)
