"""A change that Git would undo, as a component to commit, or as the value or the template to change."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from ...base.names import without_templates
from ...base.objects import key_of
from ...base.paths import Collection
from ...base.text import listing
from ...model import edits
from ...model.details import Create, OnObject, Patch, Remove, digest_of_value
from ...model.edits import Path
from ...model.findings import Change
from ...model.handovers import Expected, Handover
from ...model.snapshot import Snapshot
from ..ownership import HELM
from . import owners, patches
from .owners import Owner, Target

PRUNING = "The object goes only if its application prunes what is no longer in Git."


def target_of(change: Change) -> Target | None:
    """None for a change that nobody can undo by applying a manifest."""
    if change.item is None or not isinstance(change.details, OnObject):
        return None
    return Target(Collection.at(re.sub("(?s)/namespaces/.*/", "/", change.details.collections[0])), change.item)


def owner_of(snapshot: Snapshot, change: Change) -> Owner | None:
    paths = [edit.path for edit in patches.field_edits(change)]
    return owners.owner_of(snapshot, target, paths) if (target := target_of(change)) else None


def tools_for(changes: Iterable[Change]) -> set[str]:
    return {tool for target in map(target_of, changes) if target for tool in target.tools}


def handover(owner: Owner, changes: Sequence[Change], cautions: Iterable[str] = ()) -> Handover:
    """The changes are to one object of the owner's, apart from those that create another."""
    own = [change for change in changes if not isinstance(change.details, Create)]
    target = cast(Target, target_of(own[0]))
    stood = next((c.details.until_upgraded for c in own if isinstance(c.details, Patch | Remove)), None)
    has_component = bool(target.kind) and owner.values is None and not owner.template
    listed = patches.of(target, own) if has_component and not any(map(patches.is_within_text, own)) else []
    created = [change.details.body for change in changes if isinstance(change.details, Create)]
    expected = [_expected(own)] if not any(map(patches.is_within_text, own)) else []
    subject = f"{target.kind or target.collection.kind} {key_of(target.item)}"
    stem = re.sub(r"[^a-z0-9]+", "-", subject.lower())[:80].strip("-")
    digest = digest_of_value([subject, owner.name, listed or [change.description for change in own], created])
    is_removal = any(isinstance(change.details, Remove) for change in own)
    result = Handover(
        name=f"{stem}-{digest[:8]}",
        subject=subject,
        description="; ".join(change.description for change in changes),
        applier=owner.name,
        origin=owner.origin,
        instruction="",
        patches=listed,
        resources=created if listed else [],
        expected=expected,
        until_upgraded=stood,
        cautions=[*filter(None, cautions), *[PRUNING] * (is_removal and bool(listed))],
    )
    if result.path:
        what = f"Commit the component {result.path}, which is beside the report"
        how = f"For the time of the update, c{what[1:]}. Take it out again afterwards." if stood else f"{what}."
    else:
        how = _in_words(owner, result.subject, changes)
        how += " This change is temporary, so take it back after the update." * bool(stood)
    return replace(result, instruction=f"{claim(owner)} {how}")


def _expected(changes: Sequence[Change]) -> Expected:
    details = cast(OnObject, changes[0].details)
    fields = [(edit.path, edit.after) for change in changes for edit in patches.field_edits(change)]
    return Expected(details.collections, details.name, fields)


def _dotted(path: Path) -> str:
    keys = (key for key in path if not key.startswith(edits.ENTRY))
    return "".join(f"[{key.removeprefix('name=')}]" if key.startswith("name=") else f".{key}" for key in keys)[1:]


def claim(owner: Owner) -> str:
    """Why the collection does not make the change itself."""
    who, fields = owner.name[:1].upper() + owner.name[1:], listing(map(_dotted, owner.paths), 3)
    if not fields:
        return f"{who} would create the object again."
    if owner.doubt:
        return f"{who} is taken to own {fields}, because {owner.doubt}."
    return f"{who} sets {fields}, and would undo a direct change."


def _in_words(owner: Owner, subject: str, changes: Sequence[Change]) -> str:
    settings = [
        f"set {_dotted(edit.path)} to {edits.spelled(edit.after)}" if edit.after else f"remove {_dotted(edit.path)}"
        for change in changes
        if not patches.is_within_text(change)
        for edit in patches.of_whole_lists(change)
    ]
    what = without_templates(" and ".join(settings)) or "; ".join(change.description for change in changes)
    if owner.template:
        return f"Make this change on the hub, in {owner.template}: {what}."
    if owner.values is not None:
        return f"Make this change in {in_the_chart(owner, subject)}: {what}."
    return f"Make this change in the object's manifest in Git: {what}."


def in_the_chart(owner: Owner, subject: str) -> str:
    """The release's own record of its templates is in a Secret, which the collection does not read."""
    names = {path[-1].lower() for path in owner.paths}
    chart = f"the chart {owner.origin['chart']}" if "chart" in owner.origin else "the chart"
    if values := [value for value in owner.values or () if value.rpartition(".")[2].lower() in names]:
        return f"the value {' or '.join(values[:3])} of {chart}"
    return f"the values of {chart}, or else in its template of the {subject}"


def reminder(owner: Owner, change: Change) -> str:
    """For a fix that is made directly, of a field that a tool sets when someone runs it."""
    target = cast(Target, target_of(change))
    subject = f"{target.kind or target.collection.kind} {key_of(target.item)}"
    run = "An upgrade" if owner.values is not None else "The next run"
    undoing = f"{run} of {'the Helm release' if owner.name == HELM else owner.name} would undo the fix"
    place = in_the_chart(owner, subject) if owner.values is not None else "its own files"
    if change.temporary:
        return f"{undoing}, so let that wait until the update is over. A lasting change belongs in {place}."
    return f"{undoing}, so also make the change in {place}."
