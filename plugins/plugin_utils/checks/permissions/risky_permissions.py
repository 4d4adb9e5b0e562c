"""Permissions that give far more than they say."""

from collections.abc import Iterable
from typing import NamedTuple

from .permissions import Permission

WRITE = "create update patch"
RBAC = "rbac.authorization.k8s.io authorization.openshift.io"
WORKLOADS = (
    "pods pods/ephemeralcontainers replicationcontrollers deployments daemonsets statefulsets replicasets jobs "
    "cronjobs deploymentconfigs"
)


class Risk(NamedTuple):
    verbs: str
    groups: str
    """Besides the core group, where OpenShift 3 also serves its own kinds."""
    resources: str
    means: str
    beyond_a_namespace: bool = False
    """Whether it reaches the whole cluster even when it is granted in one namespace."""


RISKS = (
    Risk("get list watch create update patch deletecollection", "", "secrets", "exposes Secrets"),
    Risk("create", "", "serviceaccounts/token", "issues service accounts' tokens"),
    Risk("impersonate", "user.openshift.io", "users groups serviceaccounts systemusers systemgroups", "acts as others"),
    Risk(
        f"bind escalate {WRITE}", RBAC, "roles clusterroles rolebindings clusterrolebindings", "hands out permissions"
    ),
    Risk(WRITE, "apps batch extensions apps.openshift.io", WORKLOADS, "runs pods, which can mount Secrets"),
    Risk("get create", "", "pods/exec pods/attach", "runs commands in pods, and so exposes their Secrets"),
    Risk("get create", "", "nodes/proxy", "runs commands in any pod through the kubelet"),
    Risk(WRITE, "", "persistentvolumes", "mounts any path of a node"),
    Risk(f"use {WRITE}", "security.openshift.io", "securitycontextconstraints", "can run privileged pods", True),
    Risk(WRITE, "machineconfiguration.openshift.io", "machineconfigs", "writes files on nodes as root"),
    Risk(WRITE, "user.openshift.io", "groups identities useridentitymappings", "decides who a user is"),
    Risk(WRITE, "config.openshift.io", "oauths authentications clusterversions", "configures the control plane"),
    Risk(WRITE, "operators.coreos.com", "subscriptions clusterserviceversions", "installs operators", True),
    Risk(f"get list watch delete {WRITE}", "oauth.openshift.io", "oauthaccesstokens oauthclients", "exposes tokens"),
    Risk(
        "approve sign update patch",
        "certificates.k8s.io",
        "certificatesigningrequests/approval signers",
        "issues certificates",
    ),
    Risk(
        WRITE,
        "admissionregistration.k8s.io apiregistration.k8s.io",
        "mutatingwebhookconfigurations validatingwebhookconfigurations mutatingadmissionpolicies apiservices",
        "intercepts API requests, Secrets among them",
    ),
)


def caution(permission: Permission) -> str:
    """Empty for a permission that is no more than it says."""
    for risk in RISKS:
        if _touches(permission, risk):
            # These namespaces have service accounts that are cluster-admin.
            is_platform = permission.scope.startswith(("kube-", "openshift")) or permission.scope == "default"
            is_total = risk.beyond_a_namespace or is_platform or not permission.scope
            if permission.name and permission.resource == "secrets":
                return f"It {risk.means}."
            return f"It {risk.means}{', which can amount to cluster-admin' if is_total else ' in that namespace'}."
    return ""


def lines(permissions: Iterable[Permission]) -> list[str]:
    by_caution: dict[str, dict[str, None]] = {}
    for permission in permissions:
        if text := caution(permission):
            by_caution.setdefault(text, {})[str(permission._replace(verb="")).strip()] = None
    return [f"{', '.join(targets)}: {text}" for text, targets in by_caution.items()]


def _touches(permission: Permission, risk: Risk) -> bool:
    resources = risk.resources.split()
    return (
        permission.verb in ("*", *risk.verbs.split())
        and permission.group in ("*", "", *risk.groups.split())
        and permission.resource in ("*", *resources, *(f"*/{name.partition('/')[2]}" for name in resources))
    )
