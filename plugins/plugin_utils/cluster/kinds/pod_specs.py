"""What a pod, or the template of one, needs in order to start."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...base.objects import Json, dig
from ...base.redaction import EnvValue, env_values
from ..placement import Constraints, constraints_of

REGISTRY = re.compile(r"(localhost|[^/.:]*[.:][^/]*)/")


@dataclass(frozen=True)
class Needs:
    constraints: Constraints
    config_maps: tuple[str, ...] = ()
    """Those that are not optional."""
    claims: tuple[str, ...] = ()


def containers_of(spec: Json) -> list[Json]:
    return [*(spec.get("initContainers") or ()), *(spec.get("containers") or ())]


def short_images_of(spec: Json) -> tuple[str, ...]:
    """A container that never pulls does not search for its image."""
    images = [str(c.get("image") or "") for c in containers_of(spec) if c.get("imagePullPolicy") != "Never"]
    return _short(*images)


@lru_cache(1024)
def _short(*images: str) -> tuple[str, ...]:
    return tuple(sorted({image for image in images if image and not REGISTRY.match(image)}))


def _variables(spec: Json) -> list[Json]:
    return [entry for container in containers_of(spec) for entry in container.get("env") or ()]


def needs_of(spec: Json) -> Needs:
    volumes, containers = spec.get("volumes") or (), containers_of(spec)
    references = [
        *(volume.get("configMap") for volume in volumes),
        *(source.get("configMapRef") for container in containers for source in container.get("envFrom") or ()),
        *(
            dig(entry, "valueFrom", "configMapKeyRef")
            for container in containers
            for entry in container.get("env") or ()
        ),
    ]
    names = {str(found["name"]) for found in references if found and not found.get("optional")}
    claims = (dig(volume, "persistentVolumeClaim", "claimName") for volume in volumes)
    # A pod names its node once it is bound, and its successor is not bound yet.
    constraints = constraints_of(spec)._replace(node_name="")
    return Needs(constraints, tuple(sorted(names)), tuple(str(claim) for claim in claims if claim))


def environment_of(spec: Json, own_names: set[str]) -> tuple[EnvValue, ...]:
    """But for a value that only repeats the name of the object, its namespace or a container, or its image."""
    containers = containers_of(spec)
    public = own_names | {container.get(key) for container in containers for key in ("name", "image")}
    literal = {(str(entry["name"]), str(entry["value"])) for entry in _variables(spec) if entry.get("value")}
    return tuple(found for name, value in sorted(literal) if value not in public for found in env_values(name, value))
