"""Who would write an object again over a change, as far as the object itself tells."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..base.errors import MALFORMED
from ..base.objects import GIT_MANAGERS, Json, annotations_of, dig, labels_of, name_of, namespace_of
from .gitops import field_sets

MANAGED_BY, INSTANCE = "app.kubernetes.io/managed-by", "app.kubernetes.io/instance"
COLLECTION_NAME = "ocp-upgrade-remediation"
AUTOUPDATE = "rbac.authorization.kubernetes.io/autoupdate"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
TRACKING_ID = re.compile(r"(?P<app>[^:]*):[^/:]*/(?P<kind>[^:]+):(?P<namespace>[^/]*)/(?P<name>.+)")
ARGO, FLUX, FLUX_HELM, HELM = "Argo CD", "Flux", "Flux's Helm controller", "Helm"
ACM_POLICY, ACM_APPLICATION = "ACM", "An ACM subscription"
# By the start of a label's or annotation's key, or of a field manager's name.
APPLIERS = {
    ARGO: ("argocd",),
    FLUX: ("kustomize.toolkit.fluxcd.io/", "kustomize-controller"),
    ACM_APPLICATION: ("apps.open-cluster-management.io/",),
    ACM_POLICY: ("policy.open-cluster-management.io/", "config-policy-controller"),
    FLUX_HELM: ("helm.toolkit.fluxcd.io/",),
}
OPERATORS = {
    "ACM": ("work-agent",),
    "Hive": ("hive.openshift.io/managed",),
    "OLM": ("olm.", "operators.coreos.com/"),
    "its operator": ("operator-sdk/primary-resource",),
    "the API server": ("kubernetes.io/bootstrapping", AUTOUPDATE),
    "OpenShift": ("authorization.openshift.io/system-only",),
    "the MultiClusterHub operator": ("installer.name",),
    "the multicluster engine operator": ("backplaneconfig.name",),
    "the addon manager": ("addonmanager.kubernetes.io/mode",),
}
HELM_SIGNS = ("meta.helm.sh/", "helm.sh/", "heritage")
RUN_BY_HAND = {"helm": HELM, "ansible": "Ansible", "terraform": "Terraform", "kustomize": ""}
"""By the label managed-by. Every scaffolded operator says kustomize, so that tells nothing."""
MANAGERS = dict(zip((ARGO, FLUX, FLUX_HELM, HELM), GIT_MANAGERS, strict=True))
LEAST_DEPTH = 3
"""Of a field set. It reaches the fields that fixes write and that no view may hold, such as an annotation."""


@dataclass(frozen=True)
class Marks:
    """What a tool that applies manifests has left on an object. The object's tenant can write all of it."""

    tool: str
    name: str = ""
    """Of the application, the Kustomization or the release."""
    namespace: str = ""
    kind: str = ""
    """The object's own, where it says so."""
    chart: str = ""
    fields: Json | None = None
    """Those that the tool sets. None if the object does not tell."""
    may_lack_edited: bool = False
    """They come from managedFields, in which a field passes to whoever has last edited it."""
    replaces: bool | None = False
    """Whether the tool writes the whole object anew. None if only its application can tell."""
    operator: str = ""
    """Who would write the other fields again."""

    @property
    def is_run_by_hand(self) -> bool:
        return self.tool in RUN_BY_HAND.values()


def writers(item: Json, depth: int = 0) -> tuple[str, Marks | None]:
    """Who would write any part of the object again, if anybody, and the marks of the tool that applies it."""
    signs = _signs(item)
    if not (marks := _marks(item, signs)):
        return _operator(item, signs) or _named_manager(item), None
    marks = replace(_with_fields(item, marks, max(depth, LEAST_DEPTH)), operator=_operator(item, signs))
    return marks.operator if marks.is_run_by_hand else marks.tool, marks


def rewriter_for_good(item: Json) -> str:
    """Who would take away a change that is meant to stay, such as a grant. Any sign counts, and so does Helm."""
    signs = _signs(item)
    return (
        _first(APPLIERS | OPERATORS | {HELM: HELM_SIGNS}, signs)
        or _operator(item, signs, is_for_good=True)
        or _named_manager(item, is_for_good=True)
        or ARGO * _has_only_the_oldest_mark(item)
    )


def _managers(item: Json) -> list[Json]:
    return list(dig(item, "metadata", "managedFields", default=()))


def _signs(item: Json) -> list[str]:
    metadata = item["metadata"]
    managers = (entry.get("manager") or "" for entry in _managers(item))
    return [*(metadata.get("labels") or ()), *(metadata.get("annotations") or ()), *managers]


def _first(known: Mapping[str, tuple[str, ...]], signs: list[str]) -> str:
    return next((who for who, starts in known.items() if any(sign.startswith(starts) for sign in signs)), "")


def _owner(item: Json, is_for_good: bool = False) -> Json:
    owners = dig(item, "metadata", "ownerReferences", default=())
    return next((owner for owner in owners if is_for_good or owner.get("kind") != "ClusterVersion"), {})


def _operator(item: Json, signs: list[str], is_for_good: bool = False) -> str:
    if who := _first(OPERATORS, signs):
        return who
    annotations = annotations_of(item)
    # The platform makes its settings objects once, and leaves them to the administrator.
    if annotations.get("release.openshift.io/create-only") == "true" and not is_for_good:
        return ""
    if any(key.startswith("include.release.openshift.io/") for key in annotations):
        return "the cluster version operator"
    owner = _owner(item, is_for_good)
    return f"the operator of {owner.get('kind')} {owner.get('name')}" if owner else ""


def _named_manager(item: Json, is_for_good: bool = False) -> str:
    manager = labels_of(item).get(MANAGED_BY, "")
    is_left = manager.lower() in RUN_BY_HAND or annotations_of(item).get("release.openshift.io/create-only") == "true"
    return "" if manager == COLLECTION_NAME or (is_left and not is_for_good) else manager


def _has_only_the_oldest_mark(item: Json) -> bool:
    """Of Argo CD. A chart that sets this label sets managed-by too."""
    labels = labels_of(item)
    return INSTANCE in labels and labels.get(MANAGED_BY, COLLECTION_NAME) in ("", COLLECTION_NAME)


def _marks(item: Json, signs: list[str]) -> Marks | None:
    labels, notes = labels_of(item), annotations_of(item)
    tracked = TRACKING_ID.fullmatch(str(notes.get("argocd.argoproj.io/tracking-id")))
    is_a_copy = bool(tracked and not _is_about(tracked, item))
    # On a namespace, managed-by only lets Argo CD deploy into it.
    idle = ("argocd.argoproj.io/" if is_a_copy else "argocd.argoproj.io/managed-by",)
    tool = _first(APPLIERS, [sign for sign in signs if not sign.startswith(idle)])
    if not tool and _has_only_the_oldest_mark(item) and not is_a_copy and not _operator(item, signs):
        tool = ARGO
    by_hand = HELM if "meta.helm.sh/release-name" in notes else RUN_BY_HAND.get(labels.get(MANAGED_BY, "").lower())
    if not (tool := tool or by_hand or ""):
        return None
    # Operators copy the labels and annotations of their resource to what they make.
    has_written = any(entry.get("manager") in MANAGERS.get(tool, ()) for entry in _managers(item))
    if _owner(item) and not (has_written or (tracked and not is_a_copy)):
        return None
    marks = Marks(tool, kind=str(item.get("kind") or ""), chart=labels.get("helm.sh/chart") or labels.get("chart", ""))
    if tool == ARGO:
        label = labels.get("argocd.argoproj.io/instance") or labels.get(INSTANCE, "")
        namespace, _, name = (tracked["app"] if tracked and not is_a_copy else label).rpartition("_")
        replaces = "Replace=true" in str(notes.get("argocd.argoproj.io/sync-options"))
        return replace(marks, name=name, namespace=namespace, replaces=replaces)
    if tool == ACM_APPLICATION:
        namespace, _, name = str(notes.get(f"{APPLIERS[tool][0]}hosting-subscription", "")).rpartition("/")
        return replace(marks, name=name, namespace=namespace)
    both, start = {**notes, **labels}, APPLIERS[tool][0] if tool in APPLIERS else "meta.helm.sh/release-"
    if tool == FLUX and _is_left_alone_by_flux(both):
        return None
    return replace(marks, name=str(both.get(f"{start}name", "")), namespace=str(both.get(f"{start}namespace", "")))


def _is_about(tracked: re.Match[str], item: Json) -> bool:
    """For a cluster-scoped object, the id has the application's namespace."""
    is_same_place = namespace_of(item) in ("", tracked["namespace"])
    return is_same_place and tracked["name"] == name_of(item) and item.get("kind") in (None, tracked["kind"])


def _is_left_alone_by_flux(marks: Json) -> bool:
    reconcile, policy = (str(marks.get(f"{APPLIERS[FLUX][0]}{key}")).lower() for key in ("reconcile", "ssa"))
    return reconcile == "disabled" or policy in ("ignore", "ifnotpresent")


def _with_fields(item: Json, marks: Marks, depth: int) -> Marks:
    entries = [entry for entry in _managers(item) if entry.get("manager") in MANAGERS.get(marks.tool, ())]
    entries = [entry for entry in entries if not entry.get("subresource")]
    manifest = _last_applied(item) if marks.tool == ARGO else None
    # What a client-side apply manages includes the server's defaults, which its manifest does not set.
    applied = [entry for entry in entries if entry.get("operation") == "Apply"]
    entries = applied if manifest or applied else entries
    if not (manifest or entries) or not all(isinstance(entry.get("fieldsV1"), dict) for entry in entries):
        return marks
    sets = [field_sets.of_manifest(manifest, depth)] if manifest else []
    fields = field_sets.union([*sets, *(field_sets.of_manager(entry["fieldsV1"], depth) for entry in entries)])
    # `kubectl replace` leaves no last applied configuration.
    is_applied = bool(applied) or LAST_APPLIED in annotations_of(item) or marks.tool != ARGO
    replaces = marks.replaces or (False if is_applied else None)
    return replace(marks, fields=fields, may_lack_edited=bool(entries), replaces=replaces)


def _last_applied(item: Json) -> Json | None:
    try:
        manifest = json.loads(annotations_of(item)[LAST_APPLIED])
    except (*MALFORMED, RecursionError):
        return None
    return manifest if isinstance(manifest, dict) else None
