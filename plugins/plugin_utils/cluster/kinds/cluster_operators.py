"""ClusterOperators."""

from dataclasses import dataclass
from typing import NamedTuple

from ...base.objects import Json, dig
from ...model.reads import Resource
from .common import CONFIG_API, ApiObject, api_object, common_fields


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

# Each of these builds its conditions from those of a resource of its own.
_WITH_SETTINGS = """
    authentication console csi-snapshot-controller etcd kube-apiserver kube-controller-manager kube-scheduler
    kube-storage-version-migrator openshift-apiserver openshift-controller-manager service-ca storage
"""


def _settings(plural: str) -> Resource[ApiObject]:
    collection = f"/apis/operator.openshift.io/v1/{plural}"
    return Resource(f"{plural}.operator.openshift.io", (collection,), "cluster", optional=True, keep=api_object)


SETTINGS = {name: _settings(f"{name.replace('-', '')}s") for name in _WITH_SETTINGS.split()}
