"""What a quota allows, and what a container asks of it."""

from typing import NamedTuple

from ...base.objects import Json, dig
from ...base.quantities import amount

SPELLINGS = {"cpu": "requests.cpu", "memory": "requests.memory", "count/pods": "pods"}
SPELLINGS |= {f"hugepages-{size}": f"requests.hugepages-{size}" for size in ("2Mi", "1Gi")}
SCOPES_OF_LASTING_PODS = {"NotTerminating", "NotBestEffort"}


class Cap(NamedTuple):
    resource: str
    hard: str
    used: str
    room: int


def spec_of(quota: Json) -> Json:
    """Of a ResourceQuota or a ClusterResourceQuota, like the next two."""
    return dict(quota["spec"] if quota["metadata"].get("namespace") else quota["spec"]["quota"])


def caps_of(quota: Json) -> list[Cap]:
    status = quota.get("status") if quota["metadata"].get("namespace") else dig(quota, "status", "total")
    used = dict(dig(status, "used", default={}))
    return [
        _cap(key, str(value), str(used.get(key, 0))) for key, value in dig(spec_of(quota), "hard", default={}).items()
    ]


def is_scoped(quota: Json) -> bool:
    """It counts only some of the pods that run for good and have requests."""
    spec = spec_of(quota)
    chosen = (entry["scopeName"] for entry in dig(spec, "scopeSelector", "matchExpressions", default=()))
    return not {*dig(spec, "scopes", default=()), *chosen} <= SCOPES_OF_LASTING_PODS


def _cap(key: str, hard: str, used: str) -> Cap:
    resource = key.rpartition(".")[2]
    return Cap(key, hard, used, amount(resource, hard) - amount(resource, used))


def sizes_of(container: Json) -> dict[str, int]:
    """By the names that a quota has for them."""
    limits, requests = (dict(dig(container, "resources", part, default={})) for part in ("limits", "requests"))
    parts = {"limits": limits, "requests": limits | requests}
    return {f"{part}.{name}": amount(name, str(size)) for part in parts for name, size in parts[part].items()}
