"""What every view has."""

from dataclasses import dataclass, field
from typing import Any

from ...base.codec import encode
from ...base.conditions import Condition, conditions_in, of_type
from ...base.objects import Json, dig, text_map
from ...model import edits
from .. import ownership

CONFIG_API = "/apis/config.openshift.io/v1"
MACHINE_CONFIG_GROUP = "machineconfiguration.openshift.io"


@dataclass(frozen=True, kw_only=True)
class ApiObject:
    name: str
    namespace: str = ""
    uid: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    created: str = ""
    deleted: str = ""
    """When its deletion was asked for."""
    conditions: tuple[Condition, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    def condition(self, wanted: str) -> Condition:
        return of_type(self.conditions, wanted)


@dataclass(frozen=True, kw_only=True)
class Editable(ApiObject):
    """An object that a fix may write to."""

    editable: Json
    """Its identity and the fields that fixes write, exactly as they were read. This is what `edits` takes."""

    @property
    def rewriter(self) -> str:
        """Who would write some of the object again. `offers` judges whether that goes for a given field."""
        return str(self.editable.get(edits.REWRITER, ""))

    def value(self, path: edits.Path) -> Any:
        return dig(self.editable, *path)


def common_fields(item: Json) -> dict[str, Any]:
    """The arguments that make an `ApiObject` of it."""
    metadata = item["metadata"]
    return {
        "name": str(metadata.get("name") or ""),
        "namespace": str(metadata.get("namespace") or ""),
        "uid": str(metadata.get("uid") or ""),
        "labels": text_map(metadata.get("labels")),
        "created": str(metadata.get("creationTimestamp") or ""),
        "deleted": str(metadata.get("deletionTimestamp") or ""),
        "conditions": conditions_in(item.get("status")),
    }


def editable_fields(item: Json, *paths: edits.Path) -> dict[str, Any]:
    """The arguments that make an `Editable` of it, for fixes that write to these paths."""
    common = common_fields(item)
    editable: Json = {"metadata": {key: common[key] for key in ("name", "namespace", "uid")}}
    for path in paths:
        if state := edits.state_of(item, path):
            place = editable
            for key in path[:-1]:
                place = place.setdefault(key, {})
            place[path[-1]] = state["value"]
    editable[edits.REWRITER], marks = ownership.writers(item, max(map(len, paths), default=0))
    if marks:
        editable[edits.MARKS] = encode(marks, omit_defaults=True)
    return {**common, "editable": editable}


def api_object(item: Json) -> ApiObject:
    """As `keep`, where the metadata and the conditions are enough."""
    return ApiObject(**common_fields(item))
