"""Changes to API objects as rules plan them, and the field arithmetic behind them."""

import json
from collections.abc import Mapping
from typing import Any

from ..base.objects import Json, dig, name_of, namespace_of
from ..base.paths import within
from ..base.redaction import HIDDEN
from .details import Create, Delete, FieldEdit, Patch, Recreate, Remove, Rewrite, SavedField, Splice
from .findings import Change
from .reads import Resource
from .snapshot import Snapshot

Path = tuple[str, ...]
"""Keys. Within a list, `name=VALUE` stands for the entry of that name, and `entry=TEXT` for that text itself."""
ENTRY = "entry="
ABSENT = object()
"""As a new value: take the field out."""
REWRITER = "rewriter"
MARKS = "marks"
"""The keys under which an item says who would write it again, and has the marks of a tool that applies it."""


def state_of(item: Json, path: Path | list[str]) -> Json:
    """{"value": ...}, or {} for an absent field. Absent, null and 0 are three different originals."""
    value: Any = item
    for key in path:
        if (place := _place(value, key)) is None:
            return {}
        value = value[place]
    return {"value": value}


def _place(container: Any, key: str) -> str | int | None:
    if isinstance(container, list) and key.startswith(ENTRY):
        return container.index(text) if (text := key.removeprefix(ENTRY)) in container else None
    if isinstance(container, list):
        return next((index for index, entry in enumerate(container) if f"name={dig(entry, 'name')}" == key), None)
    return key if isinstance(container, dict) and key in container else None


def has_lost_its_entry(item: Json, path: Path) -> bool:
    return any(key.startswith("name=") and not state_of(item, path[:end]) for end, key in enumerate(path, 1))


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
        if path[-1].startswith(ENTRY):
            patch += _for_an_entry(item, path, state)
        elif state:
            for parent in (path[:length] for length in range(1, len(path))):
                if parent not in added and state_of(item, parent).get("value") is None:
                    added.add(parent)
                    patch.append({"op": "add", "path": pointer(item, parent), "value": {}})
            patch.append({"op": "add", "path": pointer(item, path), "value": state["value"]})
        elif state_of(item, path):
            patch.append({"op": "remove", "path": pointer(item, path)})
    return patch


def _for_an_entry(item: Json, path: Path, state: Json) -> list[Json]:
    """The list's other entries stay as they are now, whoever has added them. A list that is left empty goes."""
    others = [entry for entry in state_of(item, path[:-1]).get("value") or () if f"{ENTRY}{entry}" != path[-1]]
    entries = [*others, *state.values()]
    return operations(item, {path[:-1]: {"value": entries} if entries else {}})[1:]


def pointer(item: Json, path: Path) -> str:
    places = ((_place(state_of(item, path[:depth]).get("value"), key), key) for depth, key in enumerate(path))
    keys = (key if place is None else str(place) for place, key in places)
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)


def spelled(state: Json) -> str:
    return json.dumps(state["value"]) if state else "unset"


def _target(snapshot: Snapshot, resource: Resource[Any], item: Json) -> tuple[list[str], str, str]:
    paths = dict.fromkeys([snapshot.collection(resource), *resource.collections])
    return [within(namespace_of(item), path) for path in paths], name_of(item), item["metadata"]["uid"]


def set_fields(
    step: str,
    description: str,
    snapshot: Snapshot,
    resource: Resource[Any],
    item: Json,
    values: Mapping[Path, Any],
    temporary: bool = False,
) -> Change:
    wanted = {path: {} if value is ABSENT else {"value": value} for path, value in values.items()}
    fields = [FieldEdit(path, state_of(item, path), state) for path, state in wanted.items()]
    return Change(
        step,
        description,
        Patch(*_target(snapshot, resource, item), fields),
        before={".".join(path): state["value"] for path in values if (state := state_of(item, path))},
        after={".".join(path): value for path, value in values.items() if value is not ABSENT},
        temporary=temporary,
        item=item,
    )


def rewrite(
    description: str,
    snapshot: Snapshot,
    resource: Resource[Any],
    item: Json,
    path: Path,
    digest: str,
    splices: list[Splice] | None = None,
) -> Change:
    """For a field whose value must not be shown, and still has this digest."""
    details = Rewrite(*_target(snapshot, resource, item), path, digest, splices)
    return Change("fix", description, details, {".".join(path): HIDDEN}, {}, item=item)


def create(step: str, description: str, collections: list[str], body: Json) -> Change:
    return Change(step, description, Create(collections, name_of(body), body), after=body)


def delete(step: str, description: str, snapshot: Snapshot, resource: Resource[Any], item: Json) -> Change:
    """For good, and with no undo record: only for what its controller makes again."""
    return Change(step, description, Delete(*_target(snapshot, resource, item)))


def remove(step: str, description: str, snapshot: Snapshot, resource: Resource[Any], item: Json, digest: str) -> Change:
    """Delete an object whose content still has this digest. Undoing the change creates it again."""
    return Change(step, description, Remove(*_target(snapshot, resource, item), digest), item=item)


def why_not_removable(item: Json) -> str:
    """Empty if the object can be deleted, and later be put back as it was."""
    if finalizers := dig(item, "metadata", "finalizers"):
        return f"it has the finalizer {finalizers[0]}, whose clean-up could not be undone"
    if owners := dig(item, "metadata", "ownerReferences"):
        return f"it belongs to {owners[0].get('kind')} {owners[0].get('name')}"
    return "an undo record must not hold a Secret" if item.get("kind") == "Secret" else ""


def recreate(
    step: str, description: str, snapshot: Snapshot, resource: Resource[Any], item: Json, keep: list[Path], wait: int
) -> Change:
    """Delete an object that its operator creates anew. Undoing the change puts the kept fields into the new one."""
    fields = [SavedField(path, state_of(item, path)) for path in keep]
    as_read = {path: dig(item, *path.split(".")) for path in ("spec", "metadata.labels", "metadata.annotations")}
    details = Recreate(*_target(snapshot, resource, item), fields, as_read, wait)
    return Change(step, description, details, {"spec": item.get("spec")}, observation=step)
