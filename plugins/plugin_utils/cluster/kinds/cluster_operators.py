"""ClusterOperators."""

from dataclasses import dataclass
from typing import NamedTuple

from ...base.objects import Json, dig
from ...model.reads import Resource
from .common import CONFIG_API, ApiObject, common_fields


class Related(NamedTuple):
    resource: str
    namespace: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Operator(ApiObject):
    version: str = ""
    """The release that it has finished rolling out."""
    related: tuple[Related, ...] = ()


def _operator(item: Json) -> Operator:
    versions = {entry.get("name"): entry.get("version") for entry in dig(item, "status", "versions", default=())}
    listed = dig(item, "status", "relatedObjects", default=())
    return Operator(
        **common_fields(item),
        version=str(versions.get("operator") or ""),
        related=tuple(Related._make(str(entry.get(key) or "") for key in Related._fields) for entry in listed),
    )


OPERATORS = Resource("clusteroperators", (f"{CONFIG_API}/clusteroperators",), optional=True, keep=_operator)
