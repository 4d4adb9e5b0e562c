"""Approvals for grants that come from evidence. Each spells out its rule, so it can never cover another."""

from collections.abc import Iterable
from urllib.parse import quote

from ...model.findings import Approval
from . import risky_permissions
from .permissions import Permission, verbs_by_object
from .roles import Subject

RULE_ID = "cluster_role"


def approvals(subject: Subject, permissions: Iterable[Permission]) -> list[Approval]:
    """cluster_role:SUBJECT:VERB+VERB:resource[.group][/subresource][=name][@namespace]"""
    return [
        Approval(
            f"{_head(subject)}:{'+'.join(verbs)}:{_target(target)}",
            next(filter(None, (risky_permissions.caution(target._replace(verb=verb)) for verb in verbs)), ""),
        )
        for target, verbs in verbs_by_object(permissions).items()
    ]


def approved(entries: list[str], subject: Subject, permissions: Iterable[Permission]) -> list[Permission]:
    given: set[tuple[str, str]] = set()
    for head, verbs, target in (entry.rsplit(":", 2) for entry in entries if entry.count(":") > 2):
        if head == _head(subject):
            given.update((verb, target) for verb in verbs.split("+"))
    return [permission for permission in permissions if (permission.verb, _target(permission)) in given]


def _head(subject: Subject) -> str:
    # Only a service account has a plain slash, so no user can pass for one.
    name = quote(subject.name, safe=":@")
    return f"{RULE_ID}:{subject.namespace}/{name}" if subject.namespace else f"{RULE_ID}:{name}"


def _target(permission: Permission) -> str:
    plural, slash, subresource = permission.resource.partition("/")
    parts = (
        ("", plural),
        (".", permission.group),
        (slash, subresource),
        ("=", permission.name),
        ("@", permission.scope),
    )
    return quote(permission.url) or "".join(separator + quote(part, safe="") for separator, part in parts if part)
