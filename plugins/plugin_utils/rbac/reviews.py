"""Asking the server itself whether a subject is allowed something. A review is sent as a create, and stores nothing."""

import time
from functools import partial

from ..cluster.api import Api, retried
from ..objects import Json, dig
from .permissions import Permission
from .policy import LEGACY_ROOT, Policy
from .subjects import Subject

# Authorizers work from a cache, which takes a moment to see a new rule.
SETTLE_SECONDS = 20


def question(policy: Policy, subject: Subject, permissions: list[Permission]) -> Json:
    # A review does not add the groups that a real request would have.
    who = {"user": subject.user, "groups": policy.groups_of(subject)}
    return {"legacy": policy.is_legacy, **who, "permissions": [list(permission) for permission in permissions]}


def requests(details: Json) -> list[tuple[str, Json]]:
    return [_request(details, Permission(*fields)) for fields in details["permissions"]]


def denied_now(api: Api, details: Json) -> list[Permission]:
    """With no server to ask, what the roles do not give is taken to be denied."""

    def is_allowed(permission: Permission) -> bool:
        reply = retried(partial(api.create, *_request(details, permission)))
        return dig(reply, *(() if details["legacy"] else ("status",)), "allowed") is True

    asked = (Permission(*fields) for fields in details["permissions"])
    return [permission for permission in asked if not (api.is_live and is_allowed(permission))]


def denied(api: Api, details: Json) -> Json:
    """After a grant."""
    deadline, asked = time.monotonic() + SETTLE_SECONDS, details["permissions"]
    while (pending := denied_now(api, details)) and time.monotonic() < deadline:
        details = {**details, "permissions": pending}
        time.sleep(0.5)
    return {"denied": [str(permission) for permission in pending], "asked": asked}


def _request(details: Json, permission: Permission) -> tuple[str, Json]:
    who = {"user": details["user"], "groups": details["groups"]}
    verb, group, resource, name, url, namespace = permission
    if details["legacy"]:
        action = {"verb": verb, "resourceAPIGroup": group, "resource": resource, "resourceName": name}
        review = {"apiVersion": "v1", "kind": "SubjectAccessReview", **who, **action, "namespace": namespace}
        return f"{LEGACY_ROOT}/subjectaccessreviews", {**review, "path": url, "isNonResourceURL": bool(url)}
    plural, _, subresource = resource.partition("/")
    on_resource = {"verb": verb, "group": group, "resource": plural, "subresource": subresource, "name": name}
    on_resource["namespace"] = namespace
    what = {"nonResourceAttributes": {"verb": verb, "path": url}} if url else {"resourceAttributes": on_resource}
    access_review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": {**who, **what}}
    return "/apis/authorization.k8s.io/v1/subjectaccessreviews", access_review
