"""Pods."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ...base.errors import MALFORMED
from ...base.objects import Json, account_of, annotations_of
from ...model.reads import Log, Resource
from .. import scheduling
from .common import ApiObject, common_fields

T = TypeVar("T")


class Owner(NamedTuple):
    kind: str
    name: str
    uid: str


class ContainerState(NamedTuple):
    """With no message, which can quote the container's environment or its last output."""

    name: str
    """waiting, running or terminated."""
    reason: str
    exit_code: int
    started: str
    finished: str


@dataclass(frozen=True)
class Container:
    name: str
    is_init: bool = False
    is_ready: bool = False
    restarts: int = 0
    state: ContainerState | None = None
    last_state: ContainerState | None = None


class Volume(NamedTuple):
    """An inline FlexVolume, or a claim."""

    flex_driver: str
    claim: str
    is_read_only: bool


@dataclass(frozen=True, kw_only=True)
class Pod(ApiObject):
    owners: tuple[Owner, ...] = ()
    creator: Owner | None = None
    """Before 3.6 an annotation is all that names the owner."""
    generate_name: str = ""
    is_mirror: bool = False
    phase: str = ""
    account: str = "default"
    node: str = ""
    pinned_to: str = ""
    """The node that its affinity names. From 4.1 a DaemonSet's pod has no other until the scheduler binds it."""
    node_selector: dict[str, str] = field(default_factory=dict)
    containers: tuple[Container, ...] = ()
    """The init containers come first."""
    volumes: tuple[Volume, ...] = ()

    @property
    def has_ended(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    @property
    def is_ready(self) -> bool:
        return self.condition("Ready").is_true

    def log(self, container: str, previous: bool, keep: Callable[[str, str], T], argument: str = "") -> Log[T]:
        label = f"the {'previous ' if previous else ''}log of {self.key} ({container})"
        return Log(label, self.namespace, self.name, container, previous, keep, argument, self.node)


def _pod(item: Json) -> Pod:
    spec, status, annotations = item.get("spec") or {}, item.get("status") or {}, annotations_of(item)
    pins = (requirement for term in scheduling.required_terms(spec) or () for requirement in term.fields)
    return Pod(
        **common_fields(item),
        owners=tuple(map(_owner, item["metadata"].get("ownerReferences") or ())),
        creator=_creator(annotations.get("kubernetes.io/created-by")),
        generate_name=item["metadata"].get("generateName") or "",
        is_mirror="kubernetes.io/config.mirror" in annotations,
        phase=status.get("phase") or "",
        account=account_of(spec),
        node=spec.get("nodeName") or "",
        pinned_to=next((name for requirement in pins for name in requirement.values), ""),
        node_selector=dict(spec.get("nodeSelector") or {}),
        containers=(
            *_containers(spec.get("initContainers"), status.get("initContainerStatuses"), is_init=True),
            *_containers(spec.get("containers"), status.get("containerStatuses"), is_init=False),
        ),
        volumes=tuple(
            Volume(source.get("driver") or "", source.get("claimName") or "", bool(source.get("readOnly")))
            for volume in spec.get("volumes") or ()
            if (source := volume.get("flexVolume") or volume.get("persistentVolumeClaim"))
        ),
    )


def _owner(reference: Json) -> Owner:
    return Owner._make(str(reference.get(key) or "") for key in Owner._fields)


def _creator(annotation: str | None) -> Owner | None:
    # A tenant can put anything there.
    with suppress(RecursionError, *MALFORMED):
        return _owner(json.loads(annotation)["reference"]) if annotation else None
    return None


def _containers(specs: list[Json] | None, statuses: list[Json] | None, is_init: bool) -> Iterator[Container]:
    by_name: dict[str, Json] = {container["name"]: {} for container in specs or ()}
    for name, status in (by_name | {status["name"]: status for status in statuses or ()}).items():
        states = _state(status.get("state")), _state(status.get("lastState"))
        yield Container(name, is_init, bool(status.get("ready")), int(status.get("restartCount") or 0), *states)


def _state(states: Json | None) -> ContainerState | None:
    for name, state in (states or {}).items():
        if state is not None:
            times = state.get("startedAt") or "", state.get("finishedAt") or ""
            return ContainerState(name, state.get("reason") or "", int(state.get("exitCode") or 0), *times)
    return None


PODS = Resource("pods", ("/api/v1/pods",), keep=_pod, large=True, usable_in_part=True)
