"""Namespaces."""

from dataclasses import dataclass
from functools import partial

from ...base.objects import Json, annotations_of, dig, labels_of, name_of
from ...model.edits import MARKS, REWRITER
from ...model.reads import Resource
from .common import CONFIG_API, Editable, editable_fields

PROJECT_SELECTOR = "openshift.io/node-selector"
KUBE_SELECTOR = "scheduler.alpha.kubernetes.io/node-selector"


@dataclass(frozen=True, kw_only=True)
class Namespace(Editable):
    project_selector: str | None = None
    """An empty annotation means no selector, and an absent one means the cluster's default."""
    kube_selector: str = ""


def _namespace(item: Json) -> Namespace:
    fields = editable_fields(item, ("metadata", "annotations", PROJECT_SELECTOR))
    selector, editable = annotations_of(item).get(PROJECT_SELECTOR), fields["editable"]
    # Operators leave other annotations of their namespaces alone, and OLM only labels each namespace that it serves.
    for place, key in ((editable, REWRITER), (editable.get(MARKS, {}), "operator")):
        if key in place and (selector is None or place[key] == "OLM"):
            place[key] = ""
    return Namespace(
        **fields,
        project_selector=selector,
        kube_selector=annotations_of(item).get(KUBE_SELECTOR, ""),
    )


NAMESPACES = Resource("namespaces", ("/api/v1/namespaces",), keep=_namespace, usable_in_part=True)


def _owner(key: str, item: Json) -> tuple[str, str] | None:
    owner = labels_of(item).get(key) or annotations_of(item).get(key)
    return (name_of(item), str(owner).strip()[:200]) if str(owner or "").strip() else None


def owners_by(key: str) -> Resource[tuple[str, str]]:
    """Each namespace that has this label or annotation, with its value."""
    return Resource(NAMESPACES.label, NAMESPACES.collections, keep=partial(_owner, key), usable_in_part=True)


def _default_selector(scheduler: Json) -> str:
    return str(dig(scheduler, "spec", "defaultNodeSelector", default=""))


SCHEDULER = Resource(
    "the scheduler's configuration", (f"{CONFIG_API}/schedulers",), "cluster", optional=True, keep=_default_selector
)
