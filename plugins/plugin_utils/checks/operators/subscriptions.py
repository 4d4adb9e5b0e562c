"""Subscriptions, InstallPlans and CatalogSources."""

from dataclasses import dataclass

from ...base.objects import Json, annotations_of, dig, key_of, labels_of, namespace_of
from ...cluster import ownership
from ...cluster.kinds.common import ApiObject, Editable, common_fields, editable_fields
from ...model.reads import Resource
from ..permissions import csvs

OLM_API = "/apis/operators.coreos.com/v1alpha1"
APPROVAL, CHANNEL = ("spec", "installPlanApproval"), ("spec", "channel")


def _text(item: Json, *path: str) -> str:
    return str(dig(item, *path) or "")


@dataclass(frozen=True, kw_only=True)
class Subscription(Editable):
    package: str
    channel: str
    catalog: str
    """With its namespace, as are the next three."""
    installed: str
    wanted: str
    plan: str
    is_manual: bool


def _without_olms_marks(item: Json) -> Json:
    """OLM labels every Subscription, and never writes its spec again."""
    marks = {"labels": labels_of(item), "annotations": annotations_of(item)}
    olms = ownership.OPERATORS["OLM"]
    others = {part: {k: v for k, v in own.items() if not k.startswith(olms)} for part, own in marks.items()}
    return {**item, "metadata": {**item["metadata"], **others}}


def subscription_of(item: Json) -> Subscription:
    def keyed(name: str, namespace: str = "") -> str:
        return f"{namespace or namespace_of(item)}/{name}" if name else ""

    return Subscription(
        **editable_fields(_without_olms_marks(item), APPROVAL),
        package=_text(item, "spec", "name"),
        channel=_text(item, *CHANNEL),
        catalog=keyed(_text(item, "spec", "source"), _text(item, "spec", "sourceNamespace")),
        installed=keyed(_text(item, "status", "installedCSV")),
        wanted=keyed(_text(item, "status", "currentCSV")),
        plan=keyed(_text(item, "status", "installPlanRef", "name") or _text(item, "status", "installplan", "name")),
        is_manual=_text(item, *APPROVAL) == "Manual",
    )


@dataclass(frozen=True, kw_only=True)
class InstallPlan(ApiObject):
    """One that has failed, or that waits for approval."""

    has_failed: bool
    csvs: tuple[str, ...]


def csvs_in(plan: Json) -> tuple[str, ...]:
    return tuple(map(str, dig(plan, "spec", "clusterServiceVersionNames", default=())))


def _halted_plan(item: Json) -> InstallPlan | None:
    phase = _text(item, "status", "phase")
    if phase != "Failed" and (phase != "RequiresApproval" or dig(item, "spec", "approved")):
        return None
    return InstallPlan(**common_fields(item), has_failed=phase == "Failed", csvs=csvs_in(item))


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


def _replacement(csv: Json) -> tuple[str, str] | None:
    """The CSV that it replaces, and then its own key."""
    replaces = _text(csv, "spec", "replaces")
    is_copy = _text(csv, "status", "reason") == "Copied"
    return (f"{namespace_of(csv)}/{replaces}", key_of(csv)) if replaces and not is_copy else None


REPLACEMENTS = csvs.originals(_replacement)
SUBSCRIPTIONS = Resource("subscriptions", (f"{OLM_API}/subscriptions",), optional=True, keep=subscription_of)
HALTED_PLANS = Resource(
    "installplans", (f"{OLM_API}/installplans",), optional=True, keep=_halted_plan, usable_in_part=True
)
CATALOG_SOURCES = Resource("catalogsources", (f"{OLM_API}/catalogsources",), optional=True, keep=_catalog_source)
