"""The access reviews that ask the server itself whether a subject is allowed something."""

from ...base.objects import Json
from .permissions import Permission
from .policy import LEGACY_ROOT, Policy
from .roles import Subject


def question(policy: Policy, subject: Subject, permissions: list[Permission]) -> Json:
    # A review does not add the groups that a real request would have.
    who = {"user": subject.user, "groups": policy.groups_of(subject)}
    return {"legacy": policy.is_legacy, **who, "permissions": [list(permission) for permission in permissions]}


def requests(details: Json) -> list[tuple[str, Json]]:
    return [request(details, Permission(*fields)) for fields in details["permissions"]]


def request(details: Json, permission: Permission) -> tuple[str, Json]:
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
