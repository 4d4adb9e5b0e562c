"""Asking a rule's condition as each object is read, so that the object itself never reaches a snapshot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..base.objects import Json, key_of, name_of
from ..base.redaction import HIDDEN, PEM, without_secrets
from ..base.text import first_line, printable
from ..base.versions import Upgrade
from ..cluster.kinds.common import Editable, editable_fields
from ..model import edits
from ..model.reads import Resource
from . import expressions
from .compared_version import ComparedVersion, ExpressionError
from .definition import Definition, Fix, Query
from .times import ReadTime

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
# Others add their own entries to these, so a fix that is the first to use one does not own all of it.
SHARED_MAPPINGS = ("metadata", "spec", "labels", "annotations", "data", "nodeSelector")
OF_TIME = re.compile(r"\b(now|older_than)\b")

BEYOND_THE_SPEC = re.compile(r"\bitem\b(?!\.spec\b)")


@dataclass(frozen=True)
class Wording:
    summary: str
    evidence: list[str]
    remedy: str


@dataclass(frozen=True)
class Judged:
    key: str = ""
    """Empty for an object of which the condition is false."""
    error: str = ""
    wording: Wording | None = None
    target: Editable | None = None
    """With only the fields that the fix changes."""
    wanted: tuple[tuple[edits.Path, Any], ...] = ()
    """None takes a field out."""
    exposes_secrets: bool = False


def resource_of(query: Query, upgrade: Upgrade, is_users: bool = False, time: str = "") -> Resource[Judged]:
    """Even one object is listed: the server answers a request by name alike for no such object and no such kind."""
    return Resource(
        query.kind,
        (query.collection,),
        keep=partial(_judged, query, str(upgrade.version), str(upgrade.target), time if _uses_time(query) else ""),
        selector=query.label_selector,
        fields=f"metadata.name={query.name}" if query.name else "",
        optional=query.optional or is_users,
        usable_in_part=True,
        needs="all" if is_users else "usual" if any(map(BEYOND_THE_SPEC.search, query.when)) else "spec",
    )


def _uses_time(query: Query) -> bool:
    """What such a rule has read holds for one moment, so it is read again whenever the snapshot's time moves on."""
    texts = (query.summary, query.remedy, *query.evidence) if isinstance(query, Definition) else ()
    return any(map(OF_TIME.search, (*query.when, *(text.partition("{{")[2] for text in texts))))


def _variables(version: str, target: str, time: str, item: Json) -> Json:
    return {"item": item, "version": ComparedVersion(version), "target": ComparedVersion(target), "now": ReadTime(time)}


def _judged(query: Query, version: str, target: str, time: str, item: Json) -> Judged | None:
    if query.name and name_of(item) != query.name:
        return None
    variables = _variables(version, target, time, item)
    if isinstance(query, Definition) and not query.when:
        return Judged()
    try:
        if not all(expressions.holds(condition, variables) for condition in query.when):
            return Judged()
    except ExpressionError as error:
        return Judged(key_of(item), str(error))
    if not isinstance(query, Definition):
        return Judged(key_of(item))
    words = wording(query, version, target, time, item)
    if not (wanted := dict(_wanted(query.fix or Fix(), item))):
        return Judged(key_of(item), wording=words)
    editable = replace(Editable(**editable_fields(item, *wanted)), labels={}, conditions=())
    if _concealed(editable.editable) != editable.editable:
        return Judged(key_of(item), wording=words, exposes_secrets=True)
    return Judged(key_of(item), "", words, editable, tuple(wanted.items()))


def wording(rule: Definition, version: str, target: str, time: str, item: Json) -> Wording:
    variables = _variables(version, target, time, _concealed(item))

    def filled(text: str) -> str:
        try:
            return printable(first_line(" ".join(expressions.rendered(text, variables).split()), 1000))
        except ExpressionError as error:
            return f"{text} (This text {error}.)"

    return Wording(filled(rule.summary), list(filter(None, map(filled, rule.evidence))), filled(rule.remedy))


def _concealed(value: Any, key: str = "", in_environment: bool = False) -> Any:
    """Without environment values, and without whatever has the shape of a credential."""
    if key == LAST_APPLIED or (in_environment and key == "value"):
        return HIDDEN
    if isinstance(value, dict):
        return {name: _concealed(part, name, key == "env") for name, part in value.items()}
    if isinstance(value, list):
        return [_concealed(part, key) for part in value]
    if not isinstance(value, str) or key in ("name", "namespace", "uid"):
        return value
    named = f"{key}: "
    return without_secrets(named + PEM.sub(HIDDEN, value)).removeprefix(named)


def _wanted(fix: Fix, item: Json) -> Iterator[tuple[edits.Path, Any]]:
    yield from _merged(fix.set or {}, item, ())
    yield from _shortened(fix.remove or {}, item, ())


def _merged(patch: Json, present: Json, path: edits.Path) -> Iterator[tuple[edits.Path, Any]]:
    """The fields that a merge patch changes. A new mapping is one field, so that undoing it leaves no empty shell."""
    for key, value in patch.items():
        old = present.get(key)
        if isinstance(value, dict) and (isinstance(old, dict) or (old is None and key in SHARED_MAPPINGS)):
            yield from _merged(value, old or {}, (*path, key))
        elif old != (new := _without_nulls(value)):
            yield (*path, key), new


def _without_nulls(value: Any) -> Any:
    """None for a mapping that only takes fields out. One that is written as empty, such as emptyDir, stays."""
    if not isinstance(value, dict) or not value:
        return value
    return {key: kept for key, part in value.items() if (kept := _without_nulls(part)) is not None} or None


def _shortened(unwanted: Json, present: Json, path: edits.Path) -> Iterator[tuple[edits.Path, Any]]:
    for key, value in unwanted.items():
        old = present.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            yield from _shortened(value, old, (*path, key))
        elif isinstance(value, list) and isinstance(old, list) and any(entry in value for entry in old):
            yield (*path, key), [entry for entry in old if entry not in value]
