"""ACM 2.5's assisted-service: the rules that its chart left out, and how a real hub is recognised."""

import re
from collections.abc import Iterator

from ...base.objects import Json, dig
from ...model.snapshot import Resource
from .subjects import Subject, subjects_of

_EVERYTHING = ["create", "delete", "get", "list", "patch", "update", "watch"]
# The crash log names two of these. The operator only meets the others once it gets further.
RULES: list[Json] = [
    {"apiGroups": [""], "resources": ["namespaces"], "verbs": ["get", "list", "watch"]},
    {
        "apiGroups": ["admissionregistration.k8s.io"],
        "resources": ["validatingwebhookconfigurations"],
        "verbs": _EVERYTHING,
    },
    {"apiGroups": ["apiregistration.k8s.io"], "resources": ["apiservices"], "verbs": _EVERYTHING},
    {"apiGroups": ["authorization.k8s.io"], "resources": ["subjectaccessreviews"], "verbs": ["create"]},
    {"apiGroups": ["rbac.authorization.k8s.io"], "resources": ["clusterrolebindings"], "verbs": _EVERYTHING},
    {"apiGroups": ["rbac.authorization.k8s.io"], "resources": ["clusterroles"], "verbs": _EVERYTHING},
]
ROLE_NAME = re.compile(r"open-cluster-management:[^:]+:assisted-service")
HUBS = Resource(
    "multiclusterhubs",
    ("/apis/operator.open-cluster-management.io/v1/multiclusterhubs",),
    optional=True,
    keep=lambda hub: {
        "namespace": hub["metadata"]["namespace"],
        "versions": [dig(hub, "status", key) for key in ("currentVersion", "desiredVersion")],
    },
)


def accounts(cluster_bindings: list[Json]) -> Iterator[tuple[Subject, Json]]:
    """By the chart's ClusterRoleBinding: a tenant can copy every name in a namespace, but cannot make this."""
    for binding in cluster_bindings:
        if ROLE_NAME.fullmatch(binding["roleRef"]["name"]):
            for subject in sorted(subjects_of(binding)):
                if (subject.kind, subject.name) == ("ServiceAccount", "assisted-service"):
                    yield subject, binding


def predates_the_need(hubs: list[Json], namespace: str) -> bool:
    """Hubs before 2.5 have the same binding, and an operator that does not use these rules."""
    versions = [str(v) for hub in hubs if hub["namespace"] == namespace for v in hub["versions"] if v]
    return bool(versions) and all(re.match(r"v?(1\.|2\.[0-4]\b)", version) for version in versions)
