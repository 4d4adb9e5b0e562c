"""Subscriptions, InstallPlans and CatalogSources."""

from dataclasses import dataclass

from ...base.objects import Json, annotations_of, dig, namespace_of
from ...model.reads import Resource
from ..kinds.common import ApiObject, common_fields

OLM_API = "/apis/operators.coreos.com/v1alpha1"


def _text(item: Json, *path: str) -> str:
    return str(dig(item, *path) or "")


@dataclass(frozen=True, kw_only=True)
class Subscription(ApiObject):
    package: str
    channel: str
    catalog: str
    """With its namespace, as are the next three."""
    installed: str
    wanted: str
    plan: str
    is_manual: bool


def _subscription(item: Json) -> Subscription:
    def keyed(name: str, namespace: str = "") -> str:
        return f"{namespace or namespace_of(item)}/{name}" if name else ""

    return Subscription(
        **common_fields(item),
        package=_text(item, "spec", "name"),
        channel=_text(item, "spec", "channel"),
        catalog=keyed(_text(item, "spec", "source"), _text(item, "spec", "sourceNamespace")),
        installed=keyed(_text(item, "status", "installedCSV")),
        wanted=keyed(_text(item, "status", "currentCSV")),
        plan=keyed(_text(item, "status", "installPlanRef", "name") or _text(item, "status", "installplan", "name")),
        is_manual=_text(item, "spec", "installPlanApproval") == "Manual",
    )


@dataclass(frozen=True, kw_only=True)
class InstallPlan(ApiObject):
    """One that has failed, or that waits for approval."""

    has_failed: bool
    csvs: tuple[str, ...]


def _halted_plan(item: Json) -> InstallPlan | None:
    phase = _text(item, "status", "phase")
    if phase != "Failed" and (phase != "RequiresApproval" or dig(item, "spec", "approved")):
        return None
    csvs = tuple(map(str, dig(item, "spec", "clusterServiceVersionNames", default=())))
    return InstallPlan(**common_fields(item), has_failed=phase == "Failed", csvs=csvs)


@dataclass(frozen=True, kw_only=True)
class CatalogSource(ApiObject):
    image: str
    state: str
    message: str
    follows_release: bool
    """The marketplace operator, or a template, changes its image with the cluster's release."""


def _catalog_source(item: Json) -> CatalogSource:
    notes = annotations_of(item)
    is_default = notes.get("operatorframework.io/managed-by") == "marketplace-operator"
    return CatalogSource(
        **common_fields(item),
        image=_text(item, "spec", "image"),
        state=_text(item, "status", "connectionState", "lastObservedState"),
        message=_text(item, "status", "message"),
        follows_release=is_default or "{kube_minor_version}" in notes.get("olm.catalogImageTemplate", ""),
    )


SUBSCRIPTIONS = Resource("subscriptions", (f"{OLM_API}/subscriptions",), optional=True, keep=_subscription)
HALTED_PLANS = Resource(
    "installplans", (f"{OLM_API}/installplans",), optional=True, keep=_halted_plan, usable_in_part=True
)
CATALOG_SOURCES = Resource("catalogsources", (f"{OLM_API}/catalogsources",), optional=True, keep=_catalog_source)
