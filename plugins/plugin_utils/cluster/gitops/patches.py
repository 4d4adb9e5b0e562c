"""A fix's changes as the patches of a kustomization.

A strategic merge patch needs no field to be there, so it comes first. A JSON patch does what kustomize would get wrong
in one: it replaces a custom resource's list whole, and moves a merged entry to the top of its list.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ...base.objects import Json, name_of, namespace_of
from ...model import edits
from ...model.details import FieldEdit, Patch, Remove, Rewrite, State, SwitchChannel
from ...model.edits import Path
from ...model.findings import Change
from . import field_sets
from .owners import Target


def field_edits(change: Change) -> list[FieldEdit]:
    """Empty for a deletion. A rewritten field has no original here, and counts as removed."""
    details = change.details
    if isinstance(details, SwitchChannel):
        return [FieldEdit(("spec", "channel"), {"value": details.before}, {"value": details.after})]
    if isinstance(details, Rewrite):
        return [FieldEdit(details.path, {}, {})]
    return list(details.fields) if isinstance(details, Patch) else []


def is_within_text(change: Change) -> bool:
    """A patch could only hold the whole text, and that may have a credential."""
    return isinstance(change.details, Rewrite) and change.details.splices is not None


def of_whole_lists(change: Change) -> Iterator[FieldEdit]:
    """Its edits, with that of one entry as an edit of the list."""
    for edit in field_edits(change):
        if edit.path[-1].startswith(edits.ENTRY):
            before = edits.state_of(change.item or {}, edit.path[:-1])
            others = [entry for entry in before.get("value") or () if f"{edits.ENTRY}{entry}" != edit.path[-1]]
            yield FieldEdit(edit.path[:-1], before, {"value": [*others, *edit.after.values()]})
        else:
            yield edit


def merge_patch(values: dict[Path, Any]) -> Json:
    """None removes a field."""
    patch: Json = {}
    for path, value in values.items():
        place: Any = patch
        for key, following in pairwise(path):
            if key.startswith("name="):
                place.append({"name": key.removeprefix("name=")})
                place = place[-1]
            else:
                place = place.setdefault(key, [] if following.startswith("name=") else {})
        place[path[-1]] = value
    return patch


class _Parts(NamedTuple):
    merged: dict[Path, Any]
    operations: list[Json]


def of(target: Target, changes: Sequence[Change]) -> list[Json]:
    """For changes of one object."""
    collection, parts = target.collection, _Parts({}, [])
    version = "/".join(filter(None, (collection.group, collection.version)))
    head = {"apiVersion": version, "kind": target.kind, "metadata": {"name": name_of(target.item)}}
    if any(isinstance(change.details, Remove) for change in changes):
        return [{"target": _selector(target), "patch": {**head, "$patch": "delete"}}]
    is_custom = "." in collection.group and not collection.group.endswith(".k8s.io")
    for edit in (edit for change in changes for edit in of_whole_lists(change)):
        if edit.path[0] == field_sets.BY_NAME and edit.path[1:2] and edit.path[1].startswith("name="):
            entry, name = edits.pointer(target.item, edit.path[:2]), edit.path[1].removeprefix("name=")
            parts.operations.append({"op": "test", "path": f"{entry}/name", "value": name})
            parts.operations.append({"op": "add", "path": edits.pointer(target.item, edit.path), **edit.after})
        else:
            _add(parts, edit.path, edit.before, edit.after, is_custom)
    merged = merge_patch(parts.merged)
    body = head | merged | {"metadata": {"name": name_of(target.item), **merged.get("metadata", {})}}
    return [{"target": _selector(target), "patch": patch} for patch in (merged and body, parts.operations) if patch]


def _selector(target: Target) -> Json:
    """Its parts are regular expressions.

    A component comes before its parent sets the namespace, and kustomize takes an object with none to be in default.
    """

    def literal(text: str) -> str:
        return re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)

    group, namespace = target.collection.group, namespace_of(target.item)
    selector = {"group": group, "kind": literal(target.kind), "name": literal(name_of(target.item))}
    return {key: part for key, part in selector.items() if part} | (
        {"namespace": f"({literal(namespace)}|default)"} if namespace else {}
    )


def _add(parts: _Parts, path: Path, before: State, after: State, is_custom: bool) -> None:
    old, new, pointer = before.get("value"), after.get("value"), edits.pointer({}, path)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in (key for key in {**old, **new} if old.get(key) != new.get(key)):
            _add(parts, (*path, key), edits.state_of(old, [key]), edits.state_of(new, [key]), is_custom)
    elif old and isinstance(old, list) and isinstance(new, list) and (new or not is_custom):
        parts.operations.extend(_operations(pointer, old, new))
    elif new is None and path[0] == "metadata" and len(path) > 2:
        # A null would become the text "null", and only what is there can be removed.
        parts.merged[path] = ""
        parts.operations.append({"op": "remove", "path": pointer})
    else:
        parts.merged[path] = new
        # A merged value is quoted as the old one was, so that 0 in place of "100%" would be text.
        if isinstance(old, str) and new is not None and not (isinstance(new, str) and new[:1].isalpha()):
            parts.operations.append({"op": "add", "path": pointer, "value": new})


def _operations(pointer: str, old: list[Any], new: list[Any]) -> Iterator[Json]:
    kept = [entry for entry in old if entry in new]
    if new[: len(kept)] != kept:
        yield {"op": "replace", "path": pointer, "value": new}
        return
    for index, entry in reversed(list(enumerate(old))):
        if entry not in new:
            # The server fills in defaults that the entry in Git may lack.
            key, value = ("/name", entry["name"]) if isinstance(entry, dict) and "name" in entry else ("", entry)
            yield {"op": "test", "path": f"{pointer}/{index}{key}", "value": value}
            yield {"op": "remove", "path": f"{pointer}/{index}"}
    yield from ({"op": "add", "path": f"{pointer}/-", "value": entry} for entry in new[len(kept) :])
