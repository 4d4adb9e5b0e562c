"""The settings objects of the release's operators."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...base.objects import Json, dig
from ...base.paths import Collection
from ...cluster.kinds.common import Editable, editable_fields
from ...model import edits
from ...model.details import digest_of_value
from ...model.findings import Effect
from ...model.reads import Resource
from ...model.snapshot import Snapshot

STATE: edits.Path = ("spec", "managementState")
OVERRIDES: edits.Path = ("spec", "unsupportedConfigOverrides")


@dataclass(frozen=True, kw_only=True)
class Settings(Editable):
    overridden: tuple[str, ...] | None = None
    """The keys of its overrides, if it has the field. Their values can be credentials."""
    overrides_are_empty: bool = True
    overrides_digest: str = ""


def _keys(value: Any, depth: int = 2) -> Iterator[str]:
    for key, part in value.items() if isinstance(value, dict) and depth else ():
        yield from [f"{key}.{below}" for below in _keys(part, depth - 1)] or [str(key)]


def _settings(item: Json) -> Settings:
    overrides = dig(item, *OVERRIDES)
    return Settings(
        **editable_fields(item, STATE),
        overridden=None if overrides is None else tuple(_keys(overrides)),
        overrides_are_empty=edits.equivalent({"value": overrides}, {}),
        overrides_digest=digest_of_value(overrides),
    )


class Operand(NamedTuple):
    operator: str
    """The name of the ClusterOperator, which findings go by: nearly all of the objects are named `cluster`."""
    plural: str
    if_unmanaged: Effect | None = "stalls_update"
    """None where the API does not allow that state."""
    refuses_overrides: bool = False
    name: str = "cluster"
    group: str = "operator.openshift.io"

    @property
    def resource(self) -> Resource[Settings]:
        collection = f"/apis/{self.group}/v1/{self.plural}"
        label = Collection.at(collection).kind
        return Resource(label, (collection,), self.name, optional=True, keep=_settings, needs="spec")

    @property
    def title(self) -> str:
        return f"{self.plural}.{self.group}/{self.name}"

    @property
    def write(self) -> str:
        return f"patch:{self.plural}.{self.group}={self.name}"


OPERANDS = (
    Operand("authentication", "authentications", refuses_overrides=True),
    Operand("console", "consoles", refuses_overrides=True),
    Operand("csi-snapshot-controller", "csisnapshotcontrollers"),
    Operand("dns", "dnses", "blocks_minor_update", name="default"),
    Operand("etcd", "etcds", refuses_overrides=True),
    Operand("image-registry", "configs", "advice", group="imageregistry.operator.openshift.io"),
    Operand("kube-apiserver", "kubeapiservers", None, refuses_overrides=True),
    Operand("kube-controller-manager", "kubecontrollermanagers", None, refuses_overrides=True),
    Operand("kube-scheduler", "kubeschedulers", None, refuses_overrides=True),
    Operand("kube-storage-version-migrator", "kubestorageversionmigrators"),
    Operand("network", "networks"),
    Operand("openshift-apiserver", "openshiftapiservers", refuses_overrides=True),
    Operand("openshift-controller-manager", "openshiftcontrollermanagers"),
    Operand("service-ca", "servicecas"),
    Operand("storage", "storages"),
)


def each_in(snapshot: Snapshot, operands: list[Operand]) -> Iterator[tuple[Operand, Settings | None]]:
    """What a gather lacks comes last, since that ends the rule."""
    for operand in sorted(operands, key=lambda operand: snapshot.is_ungathered(operand.resource)):
        yield operand, snapshot.one(operand.resource)
