"""The schema of report.json and the manual's tables of its fields, from the types and their docstrings."""

import ast
import inspect
import json
import re
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from plugins.plugin_utils.base.objects import Json
from plugins.plugin_utils.verdict.entries import Report

SCALARS = {str: "string", int: "integer", bool: "boolean", NoneType: "null"}
# The schema accepts the reports of every release. It requires the fields that have no default, but for these three
# tables, which record what releases have written. A new field has a default, and is in none of them.
LACKED_BY_EARLY_RELEASES = {
    "Report": {"plan"},
    "ClusterEntry": {"gathered", "approved", "waivers", "installer", "not_checked", "update"},
    "FindingEntry": {"blocking", "hop", "approvals", "manifest"},
    "RecordEntry": {"until_upgraded"},
}
REQUIRED_UP_TO = {
    "Approval": "caution",
    "Foreseen": "reboots",
    "Happened": "planned",
    "InstallerRun": "exposure",
    "MadeChange": "undoing",
    "NextStep": "command",
    "PlanEntry": "path",
    "PoolSchedule": "larger",
    "Run": "error",
    "Schedule": "control_plane_only",
    "Stage": "estimated_minutes",
    "Standing": "failure",
    "UpdateLog": "is_abridged",
    "UpdateRun": "paused_pools",
}
NOT_AS_TYPED: dict[tuple[str, str], Json] = {
    ("Backup", "by"): {"enum": ["command", "user"]},
    ("Foreseen", "action"): {"type": "string"},
    ("InstallerRun", "from_version"): {"type": ["string", "null"]},
    ("RestoredEntry", "status"): {"enum": ["planned", "applied", "failed"]},
    ("WaiverEntry", "expiry"): {"type": "string", "format": "date"},
}
TABLE = re.compile(r"(<!-- make generate writes the fields of: (\w+) -->\n)(?:\|.*\n)*")


def schema() -> str:
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "report.json of ocp_upgrade.remediation",
        "description": "Fields may be added, and are never removed. Those that early releases lack are not required.",
        **_object(Report),
        "$defs": {_name(kind): _object(kind) for kind in _kinds().values() if kind is not Report},
    }
    return _as_text(whole) + "\n"


def with_tables(page: str) -> str:
    def table(match: re.Match[str]) -> str:
        kind = _kinds()[match[2]]
        descriptions = _descriptions(kind)
        if lacking := [name for name in get_type_hints(kind) if name not in descriptions]:
            raise SystemExit(f"Give these fields of {match[2]} a docstring: {', '.join(lacking)}")
        rows = (f"| `{name}` | {text.removesuffix('.')} |\n" for name, text in descriptions.items())
        return match[1] + "| Field | Meaning |\n|---|---|\n" + "".join(rows)

    return TABLE.sub(table, page)


def _is_object(hint: Any) -> bool:
    return (is_dataclass(hint) and not hasattr(hint, "to_json")) or is_typeddict(hint)


def _objects_in(hint: Any) -> list[Any]:
    return [hint] if _is_object(hint) else [kind for part in get_args(hint) for kind in _objects_in(part)]


@cache
def _kinds() -> dict[str, Any]:
    """The types of all the objects in a report."""
    found = [Report]
    for kind in found:
        held = (part for hint in get_type_hints(kind).values() for part in _objects_in(hint))
        found += [part for part in dict.fromkeys(held) if part not in found]
    by_name = {kind.__name__: kind for kind in found}
    if len(by_name) != len(found):
        raise ValueError("Two types in the report have the same name.")
    return by_name


def _name(kind: Any) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__.removesuffix("Entry")).lower()


def _object(kind: Any) -> Json:
    hints = get_type_hints(kind).items()
    properties = {name: NOT_AS_TYPED.get((kind.__name__, name)) or _value(hint) for name, hint in hints}
    for name, text in _descriptions(kind).items():
        properties[name] = {**properties[name], "description": re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text)}
    return {"type": "object", "required": _required(kind), "properties": properties}


def _required(kind: Any) -> list[str]:
    names = list(get_type_hints(kind))
    if is_typeddict(kind):
        return [name for name in names if name in kind.__required_keys__]
    if last := REQUIRED_UP_TO.get(kind.__name__):
        return names[: names.index(last) + 1]
    lacked = LACKED_BY_EARLY_RELEASES.get(kind.__name__, set())
    return [f.name for f in fields(kind) if f.default is f.default_factory is MISSING and f.name not in lacked]


def _value(hint: Any) -> Json:
    """As `base/codec.py` encodes it."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        members = [_value(part) for part in parts]
        is_plain = all(list(member) == ["type"] for member in members)
        return {"type": [member["type"] for member in members]} if is_plain else {"anyOf": members}
    if origin is Literal:
        return {"enum": list(parts)} if len(parts) > 1 else {"const": parts[0]}
    if origin in (list, tuple):
        return {"type": "array", "items": _value(parts[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": _value(parts[1])}
    if hasattr(hint, "to_json"):
        return _value(get_type_hints(hint.to_json)["return"])
    if _is_object(hint):
        return {"$ref": f"#/$defs/{_name(hint)}"}
    if hasattr(hint, "_fields"):
        (item,), size = set(get_type_hints(hint).values()), len(hint._fields)
        return {"type": "array", "items": _value(item), "minItems": size, "maxItems": size}
    return {} if hint is Any else {"type": SCALARS[hint]}


def _as_text(part: Any, indent: str = "", key: str = "$defs") -> str:
    """With a line for each field."""
    if not isinstance(part, dict) or not (key in ("$defs", "properties") or "properties" in part):
        return json.dumps(part)
    inner = indent + "  "
    lines = (f'{inner}"{name}": {_as_text(value, inner, name)}' for name, value in part.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _descriptions(kind: Any) -> dict[str, str]:
    """Python does not keep the docstring of a field."""
    (definition,) = ast.parse(inspect.getsource(kind)).body
    found = {}
    for field, after in pairwise(ast.iter_child_nodes(definition)):
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
            found[ast.unparse(field.target)] = " ".join(ast.literal_eval(after.value).split())
    # A key that is one of Python's keywords can have no docstring.
    hints = get_type_hints(kind, include_extras=True).items()
    return found | {name: hint.__metadata__[0] for name, hint in hints if hasattr(hint, "__metadata__")}
