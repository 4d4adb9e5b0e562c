"""Whether a tool that applies an object would undo a change to these of its fields. In doubt, it would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from ...base.codec import decode
from ...base.objects import Json, is_platform, key_of, name_of, namespace_of
from ...base.paths import Collection
from ...model import edits
from ...model.edits import Path
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ..ownership import ACM_APPLICATION, ACM_POLICY, ARGO, FLUX, FLUX_HELM, HELM, Marks
from . import appliers, field_sets
from .appliers import Application, Applier, Policy

A = TypeVar("A", bound=Applier)
TITLES = {
    ARGO: "the Argo CD application",
    FLUX: "the Flux Kustomization",
    FLUX_HELM: "the Flux HelmRelease",
    HELM: "the Helm release",
    ACM_APPLICATION: "the ACM subscription",
}
BUILT_IN = """
    ClusterResourceQuota ClusterRole ClusterRoleBinding ConfigMap CronJob CSIDriver CustomResourceDefinition APIService
    DaemonSet Deployment DeploymentConfig HorizontalPodAutoscaler Ingress Job LimitRange MutatingWebhookConfiguration
    Namespace NetworkPolicy Node PersistentVolume PersistentVolumeClaim Pod PodDisruptionBudget PriorityClass ReplicaSet
    ResourceQuota Role RoleBinding Route SecurityContextConstraints Service ServiceAccount StatefulSet StorageClass
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
"""
"""In a list, the objects of these kinds do not say their kind."""


class Target(NamedTuple):
    collection: Collection
    """Without its namespace."""
    item: Json
    """As `Editable.editable` has it."""

    @property
    def marks(self) -> Marks | None:
        return decode(Marks, self.item[edits.MARKS]) if edits.MARKS in self.item else None

    @property
    def tools(self) -> tuple[str, ...]:
        """Those that may set its fields. A policy leaves no mark."""
        return ACM_POLICY, *([marks.tool] if (marks := self.marks) else [])

    @property
    def kind(self) -> str:
        """Empty if it is not known."""
        said = marks.kind if (marks := self.marks) else ""
        return said or next(filter(self.is_a, BUILT_IN.split()), "")

    def is_a(self, kind: str) -> bool:
        name = kind.lower()
        return self.collection.plural in (name, f"{name}s", f"{name}es", f"{name[:-1]}ies")


@dataclass(frozen=True)
class Owner:
    tool: str
    name: str
    """For a sentence, as in `the Argo CD application shop`."""
    paths: tuple[Path, ...] = ()
    """Those of the fields that it sets."""
    doubt: str = ""
    """Why a field counts as its own although it may not set it."""
    origin: dict[str, str] = field(default_factory=dict)
    fields: Json | None = None
    values: tuple[str, ...] | None = None
    """For one that renders a chart: the names of the values that it is known to set."""
    template: str = ""
    """For a policy: where the object is in it."""
    is_run_by_hand: bool = False
    """A change stays until someone next runs it, so the fix is still offered."""


def owner_of(snapshot: Snapshot, target: Target, paths: Sequence[Path]) -> Owner | None:
    """No paths stand for the whole object."""
    marks = target.marks
    marked = _by_marks(snapshot, target, marks, paths) if marks and marks.tool != ACM_POLICY else None
    if marked and not marked.is_run_by_hand:
        return marked
    return _by_policy(snapshot, target, paths) or marked


def _by_name(snapshot: Snapshot, resource: Resource[A], name: str) -> list[A]:
    """Those of that name, or the policies for an object of that name. There can be thousands of them and of fixes."""
    if snapshot.failure(resource):
        return []
    if "by_name" not in (known := vars(snapshot.resources[resource.key])):
        known["by_name"] = {}
        for applier in snapshot.items(resource):
            for key in applier.related if isinstance(applier, Policy) else [applier.name]:
                known["by_name"].setdefault(key, []).append(applier)
    return list(known["by_name"].get(name, ()))


def _named(snapshot: Snapshot, resource: Resource[A], namespace: str, name: str) -> list[A]:
    return [one for one in _by_name(snapshot, resource, name) if namespace in ("", one.namespace)]


def _by_marks(snapshot: Snapshot, target: Target, marks: Marks, paths: Sequence[Path]) -> Owner | None:
    key = "/".join(filter(None, (marks.namespace, marks.name)))
    name = f"{TITLES[marks.tool]} {key}" if marks.name and marks.tool in TITLES else marks.tool.replace("An ", "an ")
    owner = Owner(marks.tool, name, origin={"chart": marks.chart} if marks.chart else {}, fields=marks.fields)
    if marks.fields is None:
        owner = replace(owner, doubt="the object does not show which of its fields come from there")
    if marks.tool == ARGO:
        application = _application(snapshot, target, marks)
        if paths and not (paths := [path for path in paths if not _is_ignored(application, target, path)]):
            return None
        owner = _of_argo(owner, target, marks, application)
    elif marks.tool == FLUX:
        for found in _named(snapshot, appliers.KUSTOMIZATIONS, marks.namespace, marks.name)[:1]:
            source = (one.origin for one in _named(snapshot, appliers.REPOSITORIES, *found.repository))
            owner = replace(owner, origin=owner.origin | found.origin | next(source, {}))
    elif marks.tool == FLUX_HELM:
        owner = replace(owner, values=())
        for release in _named(snapshot, appliers.HELM_RELEASES, marks.namespace, marks.name)[:1]:
            origin, is_lenient = release.origin | owner.origin, not release.corrects_drift
            owner = replace(owner, origin=origin, values=release.values, is_run_by_hand=is_lenient)
    elif marks.is_run_by_hand:
        owner = replace(owner, values=() if marks.tool == HELM else None, is_run_by_hand=True)
    return _if_it_sets(owner, paths)


def _if_it_sets(owner: Owner, paths: Sequence[Path]) -> Owner | None:
    own = tuple(path for path in paths if owner.fields is not None and field_sets.covers(owner.fields, path))
    if own or not paths:
        return replace(owner, paths=own, doubt="")
    return replace(owner, paths=tuple(paths)) if owner.doubt else None


def _application(snapshot: Snapshot, target: Target, marks: Marks) -> Application | None:
    """Several instances of Argo CD can each have one of that name, and the right one may be on another cluster."""
    place = namespace_of(target.item)
    named = _named(snapshot, appliers.APPLICATIONS, marks.namespace, marks.name)
    found = [one for one in named if not (place and one.namespaces) or place in one.namespaces]
    found = found if len(found) == 1 else [one for one in found if _is_trusted(one, target)]
    return found[0] if len(found) == 1 else None


def _is_trusted(application: Application, target: Target) -> bool:
    """A tenant can make an Application of any name, and it must not free the fields of anyone else's object."""
    is_named = bool((marks := target.marks) and marks.namespace)
    return is_named or is_platform(application.namespace) or application.namespace == namespace_of(target.item)


def _is_ignored(application: Application | None, target: Target, path: Path) -> bool:
    if not application or not _is_trusted(application, target):
        return False
    pointer = edits.pointer({}, path) + "/"
    return any(
        entry.group in ("*", target.collection.group)
        and (entry.kind == "*" or target.is_a(entry.kind))
        and entry.namespace in ("", namespace_of(target.item))
        and entry.name in ("", name_of(target.item))
        and pointer.startswith(tuple(f"{start}/" for start in entry.pointers if start))
        for entry in application.ignored
    )


def _of_argo(owner: Owner, target: Target, marks: Marks, application: Application | None) -> Owner:
    if application:
        name, origin = f"{TITLES[ARGO]} {application.key}", owner.origin | application.origin
        owner = replace(owner, name=name, origin=origin, values=application.values)
    if marks.replaces or (application and application.replaces):
        return replace(owner, fields=None, doubt="it syncs with Replace=true, which writes the whole object anew")
    if marks.replaces is None and not (application and _is_trusted(application, target)):
        return replace(owner, doubt="it may sync with Replace=true, which writes the whole object anew")
    if marks.may_lack_edited and application and key_of(target.item) in application.drifted:
        return replace(owner, doubt="the object is out of sync, so it may not show all the fields that Git sets")
    return owner


def _by_policy(snapshot: Snapshot, target: Target, paths: Sequence[Path]) -> Owner | None:
    is_marked = bool((marks := target.marks) and marks.tool == ACM_POLICY)
    unseen = Owner(ACM_POLICY, "an ACM policy", tuple(paths), template="the policy's template for the object")
    if failure := snapshot.failure(appliers.POLICIES):
        has_acm = is_marked or (not snapshot.failure(appliers.HAS_ACM) and any(snapshot.items(appliers.HAS_ACM)))
        doubt = (
            f"the ConfigurationPolicies could not be read ({failure.rstrip('.')}). If your role is from an earlier "
            "release of the collection, apply the one in deploy/ again"
        )
        return replace(unseen, doubt=doubt) if has_acm else None
    # In hosted mode the policies are on the hosting cluster.
    if is_marked and not snapshot.items(appliers.POLICIES):
        return replace(unseen, doubt="the object has its marks, and the policy is out of sight")
    policies = _by_name(snapshot, appliers.POLICIES, key_of(target.item))
    owners = (owner for policy in policies for owner in _of_policy(policy, target, paths))
    return next(filter(None, (_if_it_sets(owner, paths) for owner in owners)), None)


def _of_policy(policy: Policy, target: Target, paths: Sequence[Path]) -> Iterator[Owner]:
    namespace, name = namespace_of(target.item), name_of(target.item)
    kinds = policy.related[key_of(target.item)]
    if not any(group == target.collection.group and target.is_a(kind) for group, kind in kinds):
        return
    parent = f" of the hub's Policy {policy.origin['policy']}" if policy.origin else ""
    owner = Owner(ACM_POLICY, f"the ACM ConfigurationPolicy {policy.key}{parent}", origin=policy.origin)
    own = [
        template
        for template in policy.templates
        if target.is_a(template.kind) and template.name in ("", name)
        if not namespace or template.namespace in ("", namespace)
    ]
    for template in own:
        is_exact = any(template.is_metadata_exact if path[0] == "metadata" else template.is_exact for path in paths)
        doubt = "its template is mustonlyhave, which removes any other field" * is_exact
        place = f"the objectDefinition of entry {template.place} in its object-templates"
        yield replace(owner, fields=template.fields, template=place, doubt=doubt)
    if not own:
        yield replace(owner, doubt="its templates are only text", template="its object-templates-raw")
