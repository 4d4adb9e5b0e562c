"""The objects of Argo CD, Flux and ACM, which say what is applied, from where and how.

They can hold credentials, in a URL, a value or a template. So only names are kept.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import yaml

from ...base.objects import Json, dig, key_of, labels_of, name_of, namespace_of
from ...base.redaction import without_secrets
from ...base.text import first_line
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot
from ...model.variables import LOGIN_IN_URL
from ..ownership import ACM_POLICY, ARGO, FLUX, FLUX_HELM
from . import field_sets

DEEPEST, MOST_VALUES, LONGEST_VALUES = 10, 500, 20_000
ACM_AGENTS = "open-cluster-management-agent-addon"


@dataclass(frozen=True, kw_only=True)
class Applier:
    name: str
    namespace: str
    origin: dict[str, str] = field(default_factory=dict)
    values: tuple[str, ...] | None = None
    """For one that renders a chart: the names of the values that it sets."""

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"


def _identity(item: Json) -> dict[str, Any]:
    return {"name": name_of(item), "namespace": namespace_of(item)}


def _entries(value: Any) -> list[Json]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _origin(**parts: Any) -> dict[str, str]:
    bare = {key: LOGIN_IN_URL.sub("://", str(part)).partition("?")[0] for key, part in parts.items() if part}
    return {key: without_secrets(first_line(part, 300)) for key, part in bare.items()}


def _value_names(values: Any, depth: int = DEEPEST) -> Iterator[str]:
    for key, part in values.items() if isinstance(values, dict) and depth else ():
        yield from (f"{key}.{below}" for below in _value_names(part, depth - 1)) if isinstance(part, dict) else [key]


class Ignored(NamedTuple):
    """An entry of ignoreDifferences."""

    group: str
    kind: str
    namespace: str
    name: str
    pointers: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Application(Applier):
    namespaces: tuple[str, ...] = ()
    """Those that it deploys into."""
    drifted: tuple[str, ...] = ()
    """The keys of its objects that are out of sync."""
    replaces: bool = False
    ignored: tuple[Ignored, ...] = ()
    """What even a sync leaves as it is."""


def _application(item: Json) -> Application:
    sources = _entries(dig(item, "spec", "sources")) or _entries([dig(item, "spec", "source")])
    # A source with neither only lends its files to the others.
    sources = [source for source in sources if source.get("path") or source.get("chart")] or sources
    kinds = dig(item, "status", "sourceTypes") or [dig(item, "status", "sourceType")]
    is_helm = set(kinds) == {"Helm"} or bool(sources and all(one.get("chart") or one.get("helm") for one in sources))
    options, resources = dig(item, "spec", "syncPolicy", "syncOptions", default=()), dig(item, "status", "resources")
    ignored = _entries(dig(item, "spec", "ignoreDifferences")) if "RespectIgnoreDifferences=true" in options else []
    places = [dig(item, "spec", "destination", "namespace"), *(one.get("namespace") for one in _entries(resources))]

    def each(key: str) -> str:
        return " or ".join(dict.fromkeys(_origin(part=one.get(key)).get("part", "") for one in sources if one.get(key)))

    named = {"repository": "repoURL", "revision": "targetRevision", "path": "path", "chart": "chart"}
    return Application(
        **_identity(item),
        origin={label: text for label, key in named.items() if (text := each(key))},
        values=tuple(name for source in sources for name in _helm_values(source)) if is_helm else None,
        namespaces=tuple(sorted({str(place) for place in places if place})),
        drifted=tuple(key_of({"metadata": one}) for one in _entries(resources) if one.get("status") == "OutOfSync"),
        replaces="Replace=true" in options,
        ignored=tuple(map(_ignored, ignored)),
    )


def _ignored(entry: Json) -> Ignored:
    group, kind, namespace, name = (str(entry.get(key) or "") for key in Ignored._fields[:4])
    return Ignored(group, kind, namespace, name, tuple(map(str, entry.get("jsonPointers") or ())))


def _helm_values(source: Json) -> list[str]:
    values = dig(source, "helm", "valuesObject")
    text = str(dig(source, "helm", "values", default=""))
    # An alias could make a short text a vast tree.
    if not values and len(text) <= LONGEST_VALUES and "&" not in text:
        with suppress(yaml.YAMLError, ValueError, RecursionError):
            values = yaml.safe_load(text)
    parameters = (entry.get("name") for entry in _entries(dig(source, "helm", "parameters")))
    return [*map(str, parameters), *map(str, islice(_value_names(values), MOST_VALUES))]


@dataclass(frozen=True, kw_only=True)
class Kustomization(Applier):
    repository: tuple[str, str] = ("", "")
    """The namespace and name of its GitRepository."""


def _kustomization(item: Json) -> Kustomization:
    kind, namespace, name = (dig(item, "spec", "sourceRef", key) for key in ("kind", "namespace", "name"))
    source = str(namespace or namespace_of(item)), str(name)
    origin = _origin(repository=name and f"that of the {kind} {'/'.join(source)}", path=dig(item, "spec", "path"))
    return Kustomization(**_identity(item), origin=origin, repository=source if kind == "GitRepository" else ("", ""))


def _repository(item: Json) -> Applier:
    revisions = (dig(item, "spec", "ref", key) for key in ("commit", "name", "semver", "tag", "branch"))
    origin = _origin(repository=dig(item, "spec", "url"), revision=next(filter(None, revisions), ""))
    return Applier(**_identity(item), origin=origin)


@dataclass(frozen=True, kw_only=True)
class HelmRelease(Applier):
    corrects_drift: bool = False


def _helm_release(item: Json) -> HelmRelease:
    return HelmRelease(
        **_identity(item),
        origin=_origin(chart=dig(item, "spec", "chart", "spec", "chart") or dig(item, "spec", "chartRef", "name")),
        values=tuple(map(str, islice(_value_names(dig(item, "spec", "values")), MOST_VALUES))),
        corrects_drift=dig(item, "spec", "driftDetection", "mode") == "enabled",
    )


class Template(NamedTuple):
    place: int
    """In object-templates, from 1."""
    kind: str
    namespace: str
    name: str
    """These two are empty where the template is for any."""
    fields: Json
    is_exact: bool
    """It also takes away the fields that it does not have."""
    is_metadata_exact: bool


@dataclass(frozen=True, kw_only=True)
class Policy(Applier):
    """A ConfigurationPolicy."""

    related: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """By key, the group and kind of what it enforces. A tenant's policy has none: only the controller writes this."""
    templates: tuple[Template, ...] = ()


def _policy(item: Json) -> Policy:
    if str(dig(item, "spec", "remediationAction")).lower() != "enforce":
        return Policy(**_identity(item))
    owners = (owner.get("name") for owner in _entries(dig(item, "metadata", "ownerReferences")))
    parent = labels_of(item).get("policy.open-cluster-management.io/policy") or next(owners, "")
    templates = enumerate(_entries(dig(item, "spec", "object-templates")), 1)
    return Policy(
        **_identity(item),
        origin=_origin(policy=str(parent or "").replace(".", "/", 1)),
        related=_related(_entries(dig(item, "status", "relatedObjects"))),
        templates=tuple(_template(place, entry) for place, entry in templates),
    )


def _related(entries: list[Json]) -> dict[str, list[tuple[str, str]]]:
    related: dict[str, list[tuple[str, str]]] = {}
    for found in _entries([entry.get("object") for entry in entries]):
        group = str(found.get("apiVersion") or "").rpartition("/")[0]
        related.setdefault(key_of(found), []).append((group, str(found.get("kind") or "")))
    return related


def _template(place: int, entry: Json) -> Template:
    manifest = found if isinstance(found := entry.get("objectDefinition"), dict) else {}
    namespace, name = ("" if "{{" in text else text for text in (namespace_of(manifest), name_of(manifest)))
    compliance = str(entry.get("complianceType")).lower()
    exact = (
        str(one).lower() == "mustonlyhave" for one in (compliance, entry.get("metadataComplianceType", compliance))
    )
    return Template(
        place, str(manifest.get("kind")), namespace, name, field_sets.of_manifest(manifest, DEEPEST), *exact
    )


def _agents(item: Json) -> bool | None:
    return name_of(item) == ACM_AGENTS or None


def _kind(plural: str, group: str, versions: tuple[str, ...], keep: Any) -> Resource[Any]:
    """A gather may lack them, and nothing is written from a gather. The live run judges each fix again."""
    paths = tuple(f"/apis/{group}/{version}/{plural}" for version in versions)
    return Resource(f"{plural}.{group}", paths, keep=keep, optional=True, usable_in_part=True)


APPLICATIONS: Resource[Application] = _kind("applications", "argoproj.io", ("v1alpha1",), _application)
KUSTOMIZATIONS: Resource[Kustomization] = _kind(
    "kustomizations", "kustomize.toolkit.fluxcd.io", ("v1", "v1beta2"), _kustomization
)
REPOSITORIES: Resource[Applier] = _kind("gitrepositories", "source.toolkit.fluxcd.io", ("v1", "v1beta2"), _repository)
HELM_RELEASES: Resource[HelmRelease] = _kind("helmreleases", "helm.toolkit.fluxcd.io", ("v2", "v2beta2"), _helm_release)
POLICIES: Resource[Policy] = _kind("configurationpolicies", "policy.open-cluster-management.io", ("v1",), _policy)
HAS_ACM = Resource(
    "namespaces", ("/api/v1/namespaces",), keep=_agents, fields=f"metadata.name={ACM_AGENTS}", usable_in_part=True
)
"""A server refuses a read before it looks for the kind, so a refusal alone is no sign of ACM."""
BY_TOOL: dict[str, tuple[Resource[Any], ...]] = {
    ARGO: (APPLICATIONS,),
    FLUX: (KUSTOMIZATIONS, REPOSITORIES),
    FLUX_HELM: (HELM_RELEASES,),
    ACM_POLICY: (POLICIES,),
}
READS = (*(read for own in BY_TOOL.values() for read in own), HAS_ACM)


def reads(snapshot: Snapshot, tools: Collection[str]) -> Reads:
    """Each has to be answered before the next is asked for."""
    yield from (read for tool, own in BY_TOOL.items() if tool in tools for read in own)
    if ACM_POLICY in tools and snapshot.failure(POLICIES):
        yield HAS_ACM
