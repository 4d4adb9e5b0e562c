"""Asking the server itself whether a subject is allowed something."""

import time

from ..cluster.api import Api
from ..objects import Json, dig
from .permissions import Permission
from .policy import LEGACY_ROOT

# Authorizers work from a cache, which takes a moment to see a new rule.
SETTLE_SECONDS = 20


def denied(api: Api, details: Json) -> Json:
    pending = [Permission(*fields) for fields in details["permissions"]]
    deadline = time.monotonic() + SETTLE_SECONDS
    while (pending := [p for p in pending if not _allowed(api, details, p)]) and time.monotonic() < deadline:
        time.sleep(0.5)
    return {"denied": [str(permission) for permission in pending]}


def _allowed(api: Api, details: Json, permission: Permission) -> bool:
    # A review does not add the groups that a real request would have.
    who = {"user": details["user"], "groups": details["groups"]}
    verb, group, resource, name, url = permission
    if details["legacy"]:
        action = {"verb": verb, "resourceAPIGroup": group, "resource": resource, "resourceName": name}
        review = {"apiVersion": "v1", "kind": "SubjectAccessReview", **who, **action}
        reply = api.create(
            f"{LEGACY_ROOT}/subjectaccessreviews", {**review, "path": url, "isNonResourceURL": bool(url)}
        )
        return reply.get("allowed") is True
    plural, _, subresource = resource.partition("/")
    on_resource = {"verb": verb, "group": group, "resource": plural, "subresource": subresource, "name": name}
    what = {"nonResourceAttributes": {"verb": verb, "path": url}} if url else {"resourceAttributes": on_resource}
    access_review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": {**who, **what}}
    return (
        dig(api.create("/apis/authorization.k8s.io/v1/subjectaccessreviews", access_review), "status", "allowed")
        is True
    )
