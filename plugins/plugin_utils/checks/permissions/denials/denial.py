"""One request that was refused for want of a permission."""

import re
from typing import Literal, NamedTuple

PUBLIC_FIELDS = ("user", "verb", "group", "resource", "name", "namespace", "path")
# How a reason starts when RBAC, or OpenShift 3's policy, gave it. No rule sways an authorizer that gives another.
RBAC_REASON = (
    r"RBAC: |(?:cluster)?roles?(?:\.rbac\.authorization\.k8s\.io)? [\"']|Unknown user |no RBAC policy matched"
    r"|No policy matched|User [\"']|You may not request a new project"
)
SHORT_GROUPS = ("apps", "autoscaling", "batch", "extensions", "policy")
PLATFORM_GROUP = re.compile(r"\.(k8s|openshift)\.io$")


class Denial(NamedTuple):
    user: str
    verb: str
    group: str | None = None
    resource: str | None = None
    name: str | None = None
    namespace: str | None = None
    path: str | None = None
    origin: Literal["request", "informer", "cluster role", "role"] = "request"
    """What was being done. The last two are attempts to hand the permission on, and a Role's namespace is not given."""


def split_resource(joined: str) -> tuple[str, str]:
    """(group, res/sub). Kubernetes writes res.group/sub, and OpenShift 3 res/sub.group or group.res/sub."""
    head, slash, tail = joined.partition("/")
    subresource, _, trailing_group = tail.partition(".")
    leading_group, _, last = head.rpartition(".")
    if last not in SHORT_GROUPS and (leading_group in SHORT_GROUPS or PLATFORM_GROUP.search(leading_group)):
        return leading_group, f"{last}{slash}{subresource}"
    resource, _, group = head.partition(".")
    return group or trailing_group, f"{resource}{slash}{subresource}"
