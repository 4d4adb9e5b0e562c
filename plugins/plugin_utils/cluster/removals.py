"""Offering to delete an object, which `restore` can create again."""

from dataclasses import dataclass, replace
from typing import Any

from ..base.objects import Json
from ..model import edits
from ..model.details import digest_of
from ..model.findings import Change
from ..model.reads import Resource
from ..model.snapshot import Snapshot
from .kinds.common import Editable, editable_fields


@dataclass(frozen=True, kw_only=True)
class Removable(Editable):
    digest: str
    """It stands for the content, which no snapshot, plan or report holds."""
    obstacle: str = ""
    """Why the deletion could not be undone."""


def removable_fields(item: Json, *paths: edits.Path) -> dict[str, Any]:
    """The arguments that make a `Removable` of it. The paths are those of `editable_fields`."""
    return {**editable_fields(item, *paths), "digest": digest_of(item), "obstacle": edits.why_not_removable(item)}


def removal(description: str, snapshot: Snapshot, resource: Resource[Any], item: Removable) -> Change:
    return replace(
        edits.remove("fix", description, snapshot, resource, item.editable, item.digest), obstacle=item.obstacle
    )
