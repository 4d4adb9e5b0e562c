"""Namespaces."""

from dataclasses import dataclass

from ...base.objects import Json, annotations_of
from ...model.reads import Resource
from .common import Editable, editable_fields

PROJECT_SELECTOR = "openshift.io/node-selector"
KUBE_SELECTOR = "scheduler.alpha.kubernetes.io/node-selector"


@dataclass(frozen=True, kw_only=True)
class Namespace(Editable):
    project_selector: str | None = None
    """An empty annotation means no selector, and an absent one means the cluster's default."""
    kube_selector: str = ""


def _namespace(item: Json) -> Namespace:
    return Namespace(
        **editable_fields(item, ("metadata", "annotations", PROJECT_SELECTOR)),
        project_selector=annotations_of(item).get(PROJECT_SELECTOR),
        kube_selector=annotations_of(item).get(KUBE_SELECTOR, ""),
    )


NAMESPACES = Resource("namespaces", ("/api/v1/namespaces",), keep=_namespace, usable_in_part=True)
