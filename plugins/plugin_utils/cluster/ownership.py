"""Who would write an object again over a change, and the patch for them to take."""

import json
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ..base.names import without_templates
from ..base.objects import Json, annotations_of, dig, labels_of
from ..model.edits import ABSENT, Path

MANAGED_BY = "app.kubernetes.io/managed-by"
COLLECTION_NAME = "ocp-upgrade-remediation"
AUTOUPDATE = "rbac.authorization.kubernetes.io/autoupdate"
# By the start of a label's or annotation's key, or of a field manager's name.
REWRITERS = {
    "Argo CD": ("argocd",),
    "ACM": (
        "apps.open-cluster-management.io/",
        "policy.open-cluster-management.io/",
        "config-policy-controller",
        "work-agent",
    ),
    "Hive": ("hive.openshift.io/managed",),
    "Flux": ("kustomize.toolkit.fluxcd.io/",),
    "OLM": ("olm.", "operators.coreos.com/"),
    "its operator": ("operator-sdk/primary-resource",),
    "the API server": ("kubernetes.io/bootstrapping", AUTOUPDATE),
    "OpenShift": ("authorization.openshift.io/system-only",),
    "the MultiClusterHub operator": ("installer.name",),
    "the multicluster engine operator": ("backplaneconfig.name",),
    "the addon manager": ("addonmanager.kubernetes.io/mode",),
}
HELM = {"Helm": ("meta.helm.sh/", "helm.sh/", "heritage")}
RUN_BY_HAND = ("helm", "kustomize", "ansible", "terraform")


def rewriter(item: Json, is_for_good: bool = False) -> str:
    """Empty if nobody would.

    Helm and its like write only when someone runs them. That leaves a change in place for one upgrade, but it takes
    away one that is meant for good, such as a grant.
    """
    labels, annotations = labels_of(item), annotations_of(item)
    managers = [entry.get("manager") or "" for entry in dig(item, "metadata", "managedFields", default=[])]
    for who, signs in (REWRITERS | HELM if is_for_good else REWRITERS).items():
        if any(name.startswith(signs) for name in (*labels, *annotations, *managers)):
            return who
    # The platform makes its settings objects once, and leaves them to the administrator.
    if annotations.get("release.openshift.io/create-only") == "true" and not is_for_good:
        return ""
    if any(key.startswith("include.release.openshift.io/") for key in annotations):
        return "the cluster version operator"
    for owner in dig(item, "metadata", "ownerReferences", default=[]):
        if owner.get("kind") != "ClusterVersion" or is_for_good:
            return f"the operator of {owner.get('kind')} {owner.get('name')}"
    if (manager := labels.get(MANAGED_BY)) and manager != COLLECTION_NAME:
        return "" if manager.lower() in RUN_BY_HAND and not is_for_good else manager
    # Argo CD's oldest mark. A chart that sets it sets managed-by too.
    return "Argo CD" if "app.kubernetes.io/instance" in labels else ""


def at_the_source(who: str, values: Mapping[Path, Any]) -> str:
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
    patch_text = without_templates(json.dumps(patch, separators=(",", ":")))
    who = re.sub("^(the|its) ", lambda word: word[0].capitalize(), who)
    return (
        f"{who} would overwrite a direct change, so the collection does not change this object. "
        f"Patch its source with: {patch_text}"
    )
