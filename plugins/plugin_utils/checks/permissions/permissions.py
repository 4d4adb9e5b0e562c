"""Policy rules as single permissions, so that they compare by effect and not by text."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ...base.objects import Json

NAMESPACE_KINDS = ("namespaces", "projects")


class Permission(NamedTuple):
    verb: str
    group: str = ""
    resource: str = ""
    name: str = ""
    url: str = ""
    namespace: str = ""
    """That of the request. Empty for a cluster-wide one."""

    @property
    def scope(self) -> str:
        """The namespace to grant it in. A request for a namespace counts as inside it, but the object is in none."""
        return (
            "" if self.resource.partition("/")[0] in NAMESPACE_KINDS and self.name == self.namespace else self.namespace
        )

    @property
    def has_wildcard(self) -> bool:
        return "*" in self.verb + self.group + self.resource + self.url

    def wider(self) -> set["Permission"]:
        """Those, short of wildcards, that would make this one needless."""
        variants = product((self.name, ""), (self.namespace, ""))
        return {self._replace(name=name, namespace=namespace) for name, namespace in variants} - {self}

    def __str__(self) -> str:
        return f"{self.verb} {_object(self)}"


def _object(permission: Permission) -> str:
    resource = ".".join(filter(None, (permission.resource, permission.group)))
    named = f" named {permission.name}" if permission.name else ""
    return permission.url or resource + named + (f" in {permission.scope}" if permission.scope else "")


def expand(rules: Iterable[Json], namespace: str = "") -> Iterator[Permission]:
    for rule in rules:
        for verb, url in product(rule["verbs"], () if namespace else rule.get("nonResourceURLs", ())):
            yield Permission(verb, url=url)
        parts = (rule.get("apiGroups", ()), rule.get("resources", ()), rule.get("resourceNames") or [""], rule["verbs"])
        for group, resource, name, verb in product(*parts):
            yield Permission(verb, group, resource, name, namespace=namespace)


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


def narrowed(permissions: Iterable[Permission], beside: Iterable[Permission] = ()) -> list[Permission]:
    """Without those that another of them, or one beside them, already covers."""
    distinct, others = dict.fromkeys(permissions), set(beside)
    everything = {*distinct, *others}
    return [p for p in distinct if p not in others and everything.isdisjoint(p.wider())]


def verbs_by_object(permissions: Iterable[Permission]) -> dict[Permission, list[str]]:
    verbs: dict[Permission, list[str]] = {}
    for permission in permissions:
        verbs.setdefault(permission._replace(verb=""), []).append(permission.verb)
    return verbs


def as_rules(permissions: Iterable[Permission]) -> list[Json]:
    rules = []
    for target, verbs in verbs_by_object(permissions).items():
        names = {"resourceNames": [target.name]} if target.name else {}
        on_resource = {"apiGroups": [target.group], "resources": [target.resource], **names}
        rules.append({**({"nonResourceURLs": [target.url]} if target.url else on_resource), "verbs": verbs})
    return rules


def described(permissions: Iterable[Permission]) -> list[str]:
    return [f"{_object(target)}: {', '.join(verbs)}" for target, verbs in verbs_by_object(permissions).items()]


def by_scope(permissions: Iterable[Permission]) -> dict[str, list[Permission]]:
    scopes: dict[str, list[Permission]] = {}
    for permission in permissions:
        scopes.setdefault(permission.scope, []).append(permission)
    return dict(sorted(scopes.items()))
