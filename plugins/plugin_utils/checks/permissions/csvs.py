"""What ClusterServiceVersions say that their service accounts need."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from ...base.codec import decode
from ...base.objects import NAMESPACE_NAME, Json, annotations_of, dig, name_of, namespace_of
from ...model.findings import Finding, unread
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name, sequence, text, words
from .grants import RULE_FIELDS
from .permissions import Permission, expand
from .roles import Subject

T = TypeVar("T")
FILES = "cluster_role_csv_files"
MAX_PERMISSIONS = 50_000
# Its successor's rules are the ones that count.
ON_THE_WAY_OUT = ("Replacing", "Deleting")


class Requirement(NamedTuple):
    subject: Subject
    permissions: list[Permission]
    source: str


class AccountRules(NamedTuple):
    account: str
    rules: list[dict[str, list[str]]]


@dataclass(frozen=True)
class Csv:
    name: str
    namespace: str
    replaces: str = ""
    cluster_permissions: list[AccountRules] = field(default_factory=list)
    permissions: list[AccountRules] = field(default_factory=list)
    target_namespaces: str | None = None
    fault: str = ""
    """Why its permissions cannot be read."""

    @property
    def package(self) -> str:
        return self.name.partition(".")[0]


class CsvFile(NamedTuple):
    path: str
    given_namespace: str
    csv: Csv


def csv_of(item: Json) -> Csv:
    """Raises ValueError where the permissions are not in OLM's form."""
    budget = iter(range(MAX_PERMISSIONS))

    def listed(value: Any, what: str, kind: type) -> list[Any]:
        if not isinstance(value, list | None) or not all(isinstance(entry, kind) for entry in value or ()):
            raise ValueError(f"its {what} is not a list of {'text' if kind is str else 'mappings'}")
        # YAML aliases can make a small file stand for billions of entries.
        if len(list(islice(budget, len(value or ())))) < len(value or ()):
            raise ValueError(f"it has more than {MAX_PERMISSIONS} entries")
        return value or []

    def account(entry: Json) -> AccountRules:
        if not isinstance(entry.get("serviceAccountName"), str):
            raise ValueError("an entry has no serviceAccountName")
        rules = listed(entry.get("rules"), "rules", dict)
        rules = [{key: listed(rule.get(key), key, str) for key in RULE_FIELDS} for rule in rules]
        return AccountRules(entry["serviceAccountName"], rules)

    install, sections = dig(item, "spec", "install", "spec"), ("clusterPermissions", "permissions")
    wide, local = (list(map(account, listed(dig(install, part), part, dict))) for part in sections)
    return Csv(name_of(item), namespace_of(item), str(dig(item, "spec", "replaces")), wide, local)


def _installed(csv: Json) -> Csv | None:
    if dig(csv, "status", "reason") == "Copied" or dig(csv, "status", "phase") in ON_THE_WAY_OUT:
        return None
    try:
        return replace(csv_of(csv), target_namespaces=annotations_of(csv).get("olm.targetNamespaces"))
    except ValueError as error:
        return Csv(name_of(csv), namespace_of(csv), fault=str(error))


def originals(keep: Callable[[Json], T | None]) -> Resource[T]:
    """OLM copies an operator's CSV into every namespace that it serves."""
    collections, selector = ("/apis/operators.coreos.com/v1alpha1/clusterserviceversions",), "!olm.copiedFrom"
    return Resource(
        "clusterserviceversions",
        collections,
        keep=keep,
        selector=selector,
        optional=True,
        large=True,
        usable_in_part=True,
    )


INSTALLED = originals(_installed)


def _paths_and_namespaces(value: Any) -> list[tuple[str, str]]:
    has_mappings = "{" in value if isinstance(value, str) else True
    found = []
    for entry in sequence(value) if has_mappings else words(value):
        fields = dict(entry) if isinstance(entry, Mapping) else {"path": entry}
        if "path" not in fields or not fields.keys() <= {"path", "namespace"}:
            raise ValueError("has an entry that is neither a path nor a mapping of path and namespace")
        path, namespace = text(fields["path"]), text(fields.get("namespace") or "")
        if namespace and not NAMESPACE_NAME.fullmatch(namespace):
            raise ValueError(f"has {namespace!r}, which is not a namespace's name")
        found.append((path, namespace))
    return found


OPTIONS = by_name(
    Variable(
        FILES,
        _paths_and_namespaces,
        [],
        "[ClusterServiceVersion files](rules/permissions.md#permissions-in-clusterserviceversions) to check. "
        "Each is a path, or `path` and `namespace`",
        files="csvs",
    )
)


def collect(snapshot: Snapshot) -> Iterator[Requirement | Finding]:
    if failure := snapshot.failure(INSTALLED):
        yield unread("cluster", f"Could not read {INSTALLED.label}: {failure}")
    installed = [] if failure else snapshot.items(INSTALLED)
    for csv in installed:
        yield from _requirements(csv, f"the installed CSV {csv.name}")
    for path, namespace, csv in decode(list[CsvFile], snapshot.options[FILES]):
        if not (places := _as_installed(csv, namespace, installed)):
            summary = f"The namespace in which {csv.name} will be installed is not known."
            remedy = f"In {FILES}, replace {path} with a mapping that has the keys path and namespace."
            yield Finding(object=csv.name, summary=summary, remedy=remedy, status="unknown")
        for place in places:
            yield from _requirements(place, f"the CSV {csv.name} in {path}")


def _as_installed(csv: Csv, given: str, installed: list[Csv]) -> list[Csv]:
    """A new version goes where the one that it follows is, and serves the same namespaces."""
    placed = [
        replace(csv, namespace=other.namespace, target_namespaces=other.target_namespaces)
        for other in installed
        if given in ("", other.namespace) and (other.name == csv.replaces or other.package == csv.package)
    ]
    namespace = given or csv.namespace
    is_usable = namespace != "placeholder" and NAMESPACE_NAME.fullmatch(namespace)
    return placed or ([replace(csv, namespace=namespace)] if is_usable else [])


def _requirements(csv: Csv, source: str) -> Iterator[Requirement | Finding]:
    key = f"{csv.namespace}/{csv.name}"
    if csv.fault:
        yield Finding(
            object=key, summary=f"The CSV's permissions cannot be read: {csv.fault}.", status="unknown", waivable=True
        )
        return
    # OLM repeats `permissions` in each target namespace. An empty list of them means all.
    targets = [] if csv.target_namespaces is None else csv.target_namespaces.split(",")
    namespaces = [""] if targets == [""] else [csv.namespace, *filter(NAMESPACE_NAME.fullmatch, targets)]
    wanted = (
        (entry.account, permission)
        for is_wide, entries in ((True, csv.cluster_permissions), (False, csv.permissions))
        for entry in entries
        for namespace in ([""] if is_wide else dict.fromkeys(namespaces))
        # A rule for the name "" matches no object, and must not be taken for one that matches all.
        for permission in expand((rule for rule in entry.rules if "" not in rule["resourceNames"]), namespace)
        if is_wide or not permission.url
    )
    if len(listed := list(islice(wanted, MAX_PERMISSIONS + 1))) > MAX_PERMISSIONS:
        yield Finding(
            object=key,
            summary=f"The CSV asks for more than {MAX_PERMISSIONS} permissions.",
            status="unknown",
            waivable=True,
        )
        return
    for account in dict.fromkeys(account for account, _ in listed):
        permissions = [permission for owner, permission in listed if owner == account]
        yield Requirement(Subject("ServiceAccount", account, csv.namespace), permissions, source)
