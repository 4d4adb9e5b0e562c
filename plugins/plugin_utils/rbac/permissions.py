"""Policy rules as single permissions, so that they compare by effect and not by text."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ..objects import Json


class Permission(NamedTuple):
    verb: str
    group: str = ""
    resource: str = ""
    name: str = ""
    url: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {_object(self)}"


def _object(permission: Permission) -> str:
    resource = ".".join(filter(None, (permission.resource, permission.group)))
    return permission.url or (f"{resource} named {permission.name}" if permission.name else resource)


def expand(rules: Iterable[Json]) -> Iterator[Permission]:
    for rule in rules:
        for verb, url in product(rule["verbs"], rule.get("nonResourceURLs", ())):
            yield Permission(verb, url=url)
        parts = (rule.get("apiGroups", ()), rule.get("resources", ()), rule.get("resourceNames") or [""], rule["verbs"])
        for group, resource, name, verb in product(*parts):
            yield Permission(verb, group, resource, name)


def allows(rule: Json, wanted: Permission) -> bool:
    """A wildcard that is wanted is covered only by a wildcard."""

    def lists(field: str, *values: str) -> bool:
        return not {"*", *values}.isdisjoint(rule.get(field) or ())

    if rule.get("attributeRestrictions") or not lists("verbs", wanted.verb):
        return False
    if wanted.url:
        urls = rule.get("nonResourceURLs") or ()
        return any(url == wanted.url or (url.endswith("*") and wanted.url.startswith(url.rstrip("*"))) for url in urls)
    subresource = wanted.resource.partition("/")[2]
    names = rule.get("resourceNames")
    return (
        # OpenShift 3's own policy leaves the core group out.
        (lists("apiGroups", wanted.group) or not (rule.get("apiGroups") or wanted.group))
        and lists("resources", wanted.resource, *([f"*/{subresource}"] if subresource else []))
        and (not names or (bool(wanted.name) and wanted.name in names))
    )


def _verbs_by_object(permissions: Iterable[Permission]) -> dict[Permission, list[str]]:
    verbs: dict[Permission, list[str]] = {}
    for permission in permissions:
        verbs.setdefault(permission._replace(verb=""), []).append(permission.verb)
    return verbs


def as_rules(permissions: Iterable[Permission]) -> list[Json]:
    rules = []
    for target, verbs in _verbs_by_object(permissions).items():
        names = {"resourceNames": [target.name]} if target.name else {}
        on_resource = {"apiGroups": [target.group], "resources": [target.resource], **names}
        rules.append({**({"nonResourceURLs": [target.url]} if target.url else on_resource), "verbs": verbs})
    return rules


def described(permissions: Iterable[Permission]) -> list[str]:
    return [f"{_object(target)}: {', '.join(verbs)}" for target, verbs in _verbs_by_object(permissions).items()]
