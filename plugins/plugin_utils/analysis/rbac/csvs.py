"""What ClusterServiceVersions say that their service accounts need."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import yaml

from ...access.files import user_files
from ...base.objects import NAMESPACE_NAME, Json, annotations_of, dig, name_of, namespace_of
from ...model.findings import Finding, unread
from ...model.rule import Option
from ...model.snapshot import Resource, Snapshot
from ...model.variables import sequence, text, words
from .grants import RULE_FIELDS
from .permissions import Permission, expand
from .subjects import Subject

FILES = "cluster_role_csv_files"
KIND = "ClusterServiceVersion"
SECTIONS = ("clusterPermissions", "permissions")
MAX_FILE_MEGABYTES = 4
MAX_PERMISSIONS = 50_000
# Its successor's rules are the ones that count.
ON_THE_WAY_OUT = ("Replacing", "Deleting")


class Requirement(NamedTuple):
    subject: Subject
    permissions: list[Permission]
    source: str


def _brief(csv: Json) -> Json:
    """Raises ValueError where the permissions are not in OLM's form."""
    brief = {"name": name_of(csv), "namespace": namespace_of(csv), "replaces": str(dig(csv, "spec", "replaces"))}
    budget = iter(range(MAX_PERMISSIONS))

    def listed(value: Any, what: str, kind: type) -> list[Any]:
        if not isinstance(value, list | None) or not all(isinstance(entry, kind) for entry in value or ()):
            raise ValueError(f"its {what} is not a list of {'text' if kind is str else 'mappings'}")
        # YAML aliases can make a small file stand for billions of entries.
        if len(list(islice(budget, len(value or ())))) < len(value or ()):
            raise ValueError(f"it has more than {MAX_PERMISSIONS} entries")
        return value or []

    def account(entry: Json) -> Json:
        if not isinstance(entry.get("serviceAccountName"), str):
            raise ValueError("an entry has no serviceAccountName")
        rules = listed(entry.get("rules"), "rules", dict)
        rules = [{field: listed(rule.get(field), field, str) for field in RULE_FIELDS} for rule in rules]
        return {"account": entry["serviceAccountName"], "rules": rules}

    install = dig(csv, "spec", "install", "spec")
    return brief | {part: list(map(account, listed(dig(install, part), part, dict))) for part in SECTIONS}


def _installed(csv: Json) -> Json | None:
    if dig(csv, "status", "reason") == "Copied" or dig(csv, "status", "phase") in ON_THE_WAY_OUT:
        return None
    try:
        return {**_brief(csv), "targets": annotations_of(csv).get("olm.targetNamespaces")}
    except ValueError as error:
        return {"name": name_of(csv), "namespace": namespace_of(csv), "fault": str(error)}


INSTALLED = Resource(
    "clusterserviceversions",
    ("/apis/operators.coreos.com/v1alpha1/clusterserviceversions",),
    # OLM copies an operator's CSV into every namespace that it serves.
    selector="!olm.copiedFrom",
    optional=True,
    keep=_installed,
    large=True,
    piecemeal=True,
)


def _files(value: Any) -> list[Json]:
    has_mappings = "{" in value if isinstance(value, str) else True
    found = []
    for entry in sequence(value) if has_mappings else words(value):
        fields = dict(entry) if isinstance(entry, Mapping) else {"path": entry}
        if "path" not in fields or not fields.keys() <= {"path", "namespace"}:
            raise ValueError("has an entry that is neither a path nor a mapping of path and namespace")
        path, namespace = text(fields["path"]), text(fields.get("namespace") or "")
        if namespace and not NAMESPACE_NAME.fullmatch(namespace):
            raise ValueError(f"has {namespace!r}, which is not a namespace's name")
        found += [{**csv, "file": path, "given_namespace": namespace} for csv in _load(path)]
    return found


def _load(path: str) -> list[Json]:
    content = user_files.read_text(path, MAX_FILE_MEGABYTES)
    try:
        documents = [document for document in yaml.safe_load_all(content) if isinstance(document, dict)]
        items = [i for d in documents for i in (d["items"] if isinstance(d.get("items"), list) else [d])]
        csvs = [item for item in items if dig(item, "kind") == KIND]
        if not all(dig(csv, "spec", "install", "spec") for csv in csvs):
            raise ValueError("spec.install.spec is missing")
        if csvs:
            return list(map(_brief, csvs))
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"names {path}, which is not valid YAML: {user_files.problem(error)}") from None
    except ValueError as error:
        raise ValueError(f"names {path}, where {error}") from None
    raise ValueError(f"names {path}, which holds no {KIND}")


OPTIONS = {FILES: Option(_files, [])}


def collect(snapshot: Snapshot) -> Iterator[Requirement | Finding]:
    if failure := snapshot.failure(INSTALLED):
        yield unread("cluster", f"Could not read {INSTALLED.key}: {failure}")
    installed = [] if failure else snapshot.items(INSTALLED)
    for csv in installed:
        yield from _requirements(csv, f"the installed CSV {csv['name']}")
    for csv in snapshot.options[FILES]:
        if not (places := _places(csv, installed)):
            summary = f"Nothing says in which namespace {csv['name']} will be installed."
            remedy = f"Write its entry in {FILES} as {{path: {csv['file']}, namespace: NAME}}."
            yield Finding(csv["name"], summary, remedy=remedy, status="unknown")
        for place in places:
            yield from _requirements(csv | place, f"the CSV {csv['name']} in {csv['file']}")


def _places(csv: Json, installed: list[Json]) -> list[Json]:
    """A new version goes where the one that it follows is, and serves the same namespaces."""
    given = csv["given_namespace"]
    places = [
        {"namespace": other["namespace"], "targets": other.get("targets")}
        for other in installed
        if given in ("", other["namespace"]) and (other["name"] == csv["replaces"] or _package(other) == _package(csv))
    ]
    namespace = given or csv["namespace"]
    is_usable = namespace != "placeholder" and NAMESPACE_NAME.fullmatch(namespace)
    return places or ([{"namespace": namespace, "targets": None}] if is_usable else [])


def _package(csv: Json) -> str:
    return str(csv["name"].partition(".")[0])


def _requirements(csv: Json, source: str) -> Iterator[Requirement | Finding]:
    key = f"{csv['namespace']}/{csv['name']}"
    if "fault" in csv:
        yield Finding(key, f"The CSV's permissions cannot be read: {csv['fault']}.", status="unknown")
        return
    # OLM repeats `permissions` in each target namespace. An empty list of them means all.
    targets = [] if csv["targets"] is None else csv["targets"].split(",")
    namespaces = [""] if targets == [""] else [csv["namespace"], *filter(NAMESPACE_NAME.fullmatch, targets)]
    wanted = (
        (entry["account"], permission)
        for part, scopes in zip(SECTIONS, ([""], dict.fromkeys(namespaces)), strict=True)
        for entry in csv[part]
        for namespace in scopes
        # A rule for the name "" matches no object, and must not be taken for one that matches all.
        for permission in expand((rule for rule in entry["rules"] if "" not in rule["resourceNames"]), namespace)
        if part == SECTIONS[0] or not permission.url
    )
    if len(listed := list(islice(wanted, MAX_PERMISSIONS + 1))) > MAX_PERMISSIONS:
        yield Finding(key, f"The CSV asks for more than {MAX_PERMISSIONS} permissions.", status="unknown")
        return
    for account in dict.fromkeys(account for account, _ in listed):
        permissions = [permission for owner, permission in listed if owner == account]
        yield Requirement(Subject("ServiceAccount", account, csv["namespace"]), permissions, source)
