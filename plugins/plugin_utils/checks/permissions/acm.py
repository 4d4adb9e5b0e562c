"""ACM 2.5's assisted-service: the rules that its chart left out, and how a real hub is recognised."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...base.objects import Json, dig, namespace_of
from ...model.reads import Resource
from .roles import Binding, Subject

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


class Hub(NamedTuple):
    namespace: str
    versions: list[str]


def _hub(item: Json) -> Hub:
    versions = (dig(item, "status", key) for key in ("currentVersion", "desiredVersion"))
    return Hub(namespace_of(item), [str(version) for version in versions if version])


HUBS = Resource(
    "multiclusterhubs", ("/apis/operator.open-cluster-management.io/v1/multiclusterhubs",), optional=True, keep=_hub
)


def accounts(cluster_bindings: list[Binding]) -> Iterator[tuple[Subject, Binding]]:
    """By the chart's ClusterRoleBinding: a tenant can copy every name in a namespace, but cannot make this."""
    for binding in cluster_bindings:
        if ROLE_NAME.fullmatch(binding.role.name):
            for subject in binding.subjects:
                if (subject.kind, subject.name) == ("ServiceAccount", "assisted-service"):
                    yield subject, binding


def predates_the_need(hubs: list[Hub], namespace: str) -> bool:
    """Hubs before 2.5 have the same binding, and an operator that does not use these rules."""
    versions = [version for hub in hubs if hub.namespace == namespace for version in hub.versions]
    return bool(versions) and all(re.match(r"v?(1\.|2\.[0-4]\b)", version) for version in versions)
