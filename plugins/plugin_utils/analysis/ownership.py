"""Who would write an object again over a change, and the patch for them to take."""

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ..base.names import without_templates
from ..base.objects import Json, annotations_of, dig, labels_of
from ..model.edits import ABSENT, Path

# By the start of a label's or annotation's key, or of a field manager's name. Helm writes only when it is run.
SIGNS = {
    "argocd": "Argo CD",
    "apps.open-cluster-management.io/": "ACM",
    "policy.open-cluster-management.io/": "ACM",
    "config-policy-controller": "ACM",
    "work-agent": "ACM",
    "hive.openshift.io/managed": "Hive",
    "kustomize.toolkit.fluxcd.io/": "Flux",
    "olm.owner": "OLM",
    "operator-sdk/primary-resource": "Its operator",
}
RUN_BY_HAND = ("helm", "kustomize", "ansible", "terraform")
KEPT = ("name", "namespace", "uid", "generation", "labels")


def rewriter(item: Json) -> str:
    labels, annotations = labels_of(item), annotations_of(item)
    managers = [entry.get("manager") or "" for entry in dig(item, "metadata", "managedFields", default=[])]
    for sign, who in SIGNS.items():
        if any(name.startswith(sign) for name in (*labels, *annotations, *managers)):
            return who
    # The platform makes its settings objects once, and leaves them to the administrator.
    if annotations.get("release.openshift.io/create-only") == "true":
        return ""
    if any(key.startswith("include.release.openshift.io/") for key in annotations):
        return "The cluster version operator"
    for owner in dig(item, "metadata", "ownerReferences", default=[]):
        if owner.get("kind") != "ClusterVersion":
            return f"The operator of {owner.get('kind')} {owner.get('name')}"
    if manager := labels.get("app.kubernetes.io/managed-by"):
        return "" if manager.lower() in RUN_BY_HAND else manager
    # Argo CD's oldest mark. A chart that sets it sets managed-by too.
    return "Argo CD" if "app.kubernetes.io/instance" in labels else ""


def marked(item: Json, *annotations: str) -> Json:
    """The object with its `rewriter`, and of its annotations only these: others can hold a copy of anything."""
    metadata = {key: value for key, value in item["metadata"].items() if key in KEPT}
    metadata["annotations"] = {key: value for key, value in annotations_of(item).items() if key in annotations}
    return {**item, "metadata": metadata, "rewriter": rewriter(item)}


def at_the_source(item: Json, values: Mapping[Path, Any]) -> str:
    patch: Json = {}
    for path, value in values.items():
        place: Any = patch
        for key, following in pairwise(path):
            if key.startswith("name="):
                place.append({"name": key.removeprefix("name=")})
                place = place[-1]
            else:
                place = place.setdefault(key, [] if following.startswith("name=") else {})
        place[path[-1]] = None if value is ABSENT else value
    spelled = without_templates(json.dumps(patch, separators=(",", ":")))
    return f"{item['rewriter']} would write it again, so it is left alone. Patch its source with: {spelled}"
