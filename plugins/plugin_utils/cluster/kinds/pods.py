"""Pods."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ...base.conditions import of_type
from ...base.errors import MALFORMED
from ...base.excerpts import as_one_line
from ...base.objects import Json, account_of, annotations_of, is_payload, is_platform, name_of, namespace_of
from ...base.redaction import EnvValue
from ...model.reads import Log, Resource
from ...model.snapshot import Snapshot
from .common import ApiObject, common_fields
from .demands import NO_DEMANDS, Demands, demands_of
from .namespaces import NAMESPACES
from .pod_specs import Needs, environment_of, needs_of, short_images_of

T = TypeVar("T")
MOST_SEARCHED = 250_000
"""The places in a tenant's pod's messages at which an environment value is looked for. Later messages are dropped."""
Quoting = Callable[[str, str], str]
"""From the name of a container's state and its message, what may be shown."""


class Owner(NamedTuple):
    kind: str
    name: str
    uid: str


class ContainerState(NamedTuple):
    name: str
    """waiting, running or terminated."""
    reason: str
    exit_code: int
    started: str
    finished: str
    message: str = ""
    """Only of a container that is not ready. A tenant's last output is left out."""


class Container(NamedTuple):
    name: str
    is_init: bool = False
    is_ready: bool = False
    restarts: int = 0
    state: ContainerState | None = None
    last_state: ContainerState | None = None
    image: str = ""
    """Only while it is not ready."""


class Volume(NamedTuple):
    """An inline FlexVolume, or a claim."""

    flex_driver: str
    claim: str
    is_read_only: bool


@dataclass(frozen=True)
class Particulars:
    """What only a diagnosis needs."""

    needs: Needs
    environment: tuple[EnvValue, ...] = ()
    failure: str = ""
    """Why the kubelet evicted or refused the pod."""
    scc: str = ""
    annotation_keys: tuple[str, ...] = ()
    finalizers: tuple[str, ...] = ()


NO_PARTICULARS = Particulars(needs_of({}))


@dataclass(frozen=True, kw_only=True)
class Pod(ApiObject):
    owners: tuple[Owner, ...] = ()
    """Its controller comes first."""
    daemon_set: str = ""
    """The name of its controller, if that is a DaemonSet. `drain.staying` says whether the DaemonSet exists."""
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
    scratch: tuple[str, ...] = ()
    """The names of its emptyDir volumes on disk."""
    demands: Demands = NO_DEMANDS
    short_images: tuple[str, ...] = ()
    """Those whose names have no registry."""
    shares_processes: bool = False
    mounts_host: bool = False
    """It has a hostPath volume, which only an administrator can allow."""
    particulars: Particulars = NO_PARTICULARS
    """Empty for a tenant's healthy pod, of which a cluster can have very many."""

    @property
    def workload(self) -> tuple[str, str]:
        """The kind and name of what makes it."""
        kind, name, _ = next(iter(self.owners), ("", self.name, ""))
        return ("Deployment", name.rpartition("-")[0]) if kind == "ReplicaSet" else (kind, name)

    @property
    def has_ended(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    @property
    def outlasts_drain(self) -> bool:
        return self.is_mirror or bool(self.daemon_set and not self.has_ended)

    @property
    def is_unschedulable(self) -> bool:
        return not self.node and self.condition("PodScheduled").reason == "Unschedulable"

    @property
    def is_ready(self) -> bool:
        return self.condition("Ready").is_true

    def log(self, container: str, previous: bool, keep: Callable[[str, str], T], argument: str = "") -> Log[T]:
        label = f"the {'previous ' if previous else ''}log of {self.key} ({container})"
        return Log(label, self.namespace, self.name, container, previous, keep, argument, self.node)


def is_for_platform_pods(namespace: str) -> bool:
    """People run their own things in `default`."""
    return is_platform(namespace) and namespace != "default"


def _pod(item: Json) -> Pod:
    spec, status, annotations = item.get("spec") or {}, item.get("status") or {}, annotations_of(item)
    common = common_fields(item)
    demands, volumes = demands_of(spec, common["namespace"], common["labels"]), spec.get("volumes") or ()
    pins = [name for term in demands.node_terms or () for requirement in term.fields for name in requirement.values]
    is_ours = is_for_platform_pods(common["namespace"])
    is_healthy = not common["deleted"] and of_type(common["conditions"], "Ready").is_true
    particulars = _particulars(item) if is_ours or not is_healthy else NO_PARTICULARS

    owners = sorted(item["metadata"].get("ownerReferences") or (), key=lambda owner: not owner.get("controller"))

    environment, searched = particulars.environment, 0
    passes = len({value.length for value in environment})

    def message(state: str, text: str) -> str:
        nonlocal searched
        if not is_ours and (
            state != "waiting" or (searched := searched + len(text) * passes + len(environment)) > MOST_SEARCHED
        ):
            return ""
        return as_one_line(text, environment)

    return Pod(
        **common,
        particulars=particulars,
        demands=demands,
        owners=tuple(map(_owner, owners)),
        daemon_set=next((str(owner.get("name")) for owner in owners if _is_controlling_daemon_set(owner)), ""),
        creator=_creator(noted) if (noted := annotations.get("kubernetes.io/created-by")) else None,
        generate_name=item["metadata"].get("generateName") or "",
        is_mirror="kubernetes.io/config.mirror" in annotations,
        phase=status.get("phase") or "",
        account=account_of(spec),
        short_images=short_images_of(spec),
        shares_processes=bool(spec.get("shareProcessNamespace")),
        mounts_host=any(volume.get("hostPath") for volume in volumes),
        node=str(spec.get("nodeName") or ""),
        pinned_to=pins[0] if pins else "",
        node_selector=dict(spec.get("nodeSelector") or {}),
        containers=(
            *_containers(spec.get("initContainers"), status.get("initContainerStatuses"), True, message),
            *_containers(spec.get("containers"), status.get("containerStatuses"), False, message),
        ),
        volumes=tuple(
            Volume(source.get("driver") or "", source.get("claimName") or "", bool(source.get("readOnly")))
            for volume in volumes
            if (source := volume.get("flexVolume") or volume.get("persistentVolumeClaim"))
        ),
        scratch=tuple(
            str(volume.get("name"))
            for volume in volumes
            if volume.get("emptyDir") is not None and volume["emptyDir"].get("medium") != "Memory"
        ),
    )


def _particulars(item: Json) -> Particulars:
    spec, status, metadata = item.get("spec") or {}, item.get("status") or {}, item["metadata"]
    environment = environment_of(spec, {name_of(item), namespace_of(item)})
    return Particulars(
        needs_of(spec),
        environment,
        as_one_line(": ".join(filter(None, (status.get("reason"), status.get("message")))), environment),
        str(annotations_of(item).get("openshift.io/scc") or ""),
        tuple(annotations_of(item)),
        tuple(map(str, metadata.get("finalizers") or ())),
    )


def _owner(reference: Json) -> Owner:
    return Owner(str(reference.get("kind") or ""), str(reference.get("name") or ""), str(reference.get("uid") or ""))


def _is_controlling_daemon_set(reference: Json) -> bool:
    """A drain evicts the pods of another group's kind of that name, such as OpenKruise's."""
    is_stock = reference.get("kind") == "DaemonSet" and reference.get("apiVersion", "apps/v1") == "apps/v1"
    return is_stock and bool(reference.get("controller"))


def _creator(annotation: str) -> Owner | None:
    # A tenant can put anything there.
    with suppress(RecursionError, *MALFORMED):
        return _owner(json.loads(annotation)["reference"])
    return None


def _containers(
    specs: list[Json] | None, statuses: list[Json] | None, is_init: bool, message: Quoting
) -> Iterator[Container]:
    if not (specs or statuses):
        return
    images = {container["name"]: str(container.get("image") or "") for container in specs or ()}
    by_name: dict[str, Json] = {name: {} for name in images}
    for name, status in (by_name | {status["name"]: status for status in statuses or ()}).items():
        is_ready = bool(status.get("ready"))
        quoting = None if is_ready else message
        state, last_state = _state(status.get("state"), quoting), _state(status.get("lastState"), quoting)
        restarts, image = int(status.get("restartCount") or 0), "" if is_ready else images.get(name, "")
        yield Container(str(name), is_init, is_ready, restarts, state, last_state, image)


def _state(states: Json | None, message: Quoting | None) -> ContainerState | None:
    for name, state in (states or {}).items():
        if state is not None:
            reason, started, finished = [str(state.get(key) or "") for key in ("reason", "startedAt", "finishedAt")]
            text = message(name, state["message"]) if message and state.get("message") else ""
            return ContainerState(name, reason, int(state.get("exitCode") or 0), started, finished, text)
    return None


PODS = Resource("pods", ("/api/v1/pods",), keep=_pod, large=True, usable_in_part=True)


def payload_pods(snapshot: Snapshot) -> Resource[Pod]:
    """Those in the namespaces of OpenShift's own release. `NAMESPACES` has to be read first."""
    return PODS.only_in(namespace.name for namespace in snapshot.items(NAMESPACES) if is_payload(namespace.name))
