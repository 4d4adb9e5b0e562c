"""The Infrastructure."""

from typing import NamedTuple

from ...base.objects import Json, dig
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from .common import CONFIG_API


class Infrastructure(NamedTuple):
    platform: str = ""
    is_hosted: bool = False


def _infrastructure(item: Json) -> Infrastructure:
    platform = dig(item, "status", "platformStatus", "type") or dig(item, "status", "platform", default="")
    return Infrastructure(str(platform), dig(item, "status", "controlPlaneTopology") == "External")


INFRASTRUCTURE = Resource(
    "infrastructures", (f"{CONFIG_API}/infrastructures",), "cluster", optional=True, keep=_infrastructure
)


def is_hosted(snapshot: Snapshot) -> bool:
    return (snapshot.one(INFRASTRUCTURE) or Infrastructure()).is_hosted
