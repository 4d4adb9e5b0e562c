"""Which fields a manifest sets, as a tree of their names. It holds no value but true and false."""

from collections.abc import Iterable
from typing import Any

from ...base.objects import Json, dig
from ...model.edits import ENTRY, Path

FieldSet = Json
"""Whatever is not a further set is a leaf, which stands for the field and all that is in it."""
BY_NAME = "webhooks"
"""The only list whose entries a fix edits, and that is merged entry by entry. Any other counts as one field."""


def of_manifest(manifest: Json, depth: int) -> FieldSet:
    hooks = manifest.get(BY_NAME)
    named = {BY_NAME: {f"name={dig(hook, 'name')}": hook for hook in hooks}} if isinstance(hooks, list) else {}
    return dict(_of_value(manifest | named, depth))


def _of_value(value: Any, depth: int) -> Any:
    if isinstance(value, dict) and depth:
        return {str(key): _of_value(part, depth - 1) for key, part in value.items()}
    return value if isinstance(value, bool) else None


def of_manager(fields: Json, depth: int) -> FieldSet:
    """From the `fieldsV1` of an entry in managedFields."""
    return _of_managed(fields, depth, "") or {}


def _of_managed(fields: Json, depth: int, parent: str) -> FieldSet | None:
    names = {key: _name(key, parent) for key in fields if key != "."}
    if not (fields and depth and all(names.values())):
        return None
    return {name: _of_managed(fields[key], depth - 1, name) for key, name in names.items()}


def _name(key: str, parent: str) -> str:
    if parent == BY_NAME and key.startswith(start := 'k:{"name":"'):
        return "name=" + key.removeprefix(start).removesuffix('"}')
    return key.removeprefix("f:") if key.startswith("f:") else ""


def union(sets: Iterable[FieldSet]) -> FieldSet:
    """Of two leaves, the first stays."""
    whole: FieldSet = {}
    for key, part in (pair for fields in sets for pair in fields.items()):
        if isinstance(known := whole.get(key, {}), dict):
            whole[key] = union((known, part)) if isinstance(part, dict) else part
    return whole


def covers(fields: FieldSet, path: Path) -> bool:
    """Whether the set has this field, a part of it, or a leaf that it is in."""
    node: Any = fields
    for key in path:
        if not isinstance(node, dict) or key.startswith(ENTRY):
            return True
        if key not in node:
            return False
        node = node[key]
    return True


def switch_at(fields: FieldSet | None, path: Path) -> bool | None:
    """The field's value, if that is known to be true or false."""
    return value if isinstance(value := dig(fields, *path), bool) else None
