"""The cluster's list of allowed or blocked registries keeps nodes from pulling the release's images."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...base.releases import facts
from ...cluster.kinds.mirrors import covers, signed_in
from ..toolkit import (
    SHARED_ROLE,
    Command,
    Finding,
    Fixable,
    Json,
    Path,
    Reads,
    Resource,
    Snapshot,
    dig,
    listing,
    name_of,
)
from ..views import (
    CONFIG_API,
    INFRASTRUCTURE,
    MIRRORS,
    RELEASES,
    VERSION,
    Editable,
    cluster_version,
    components_of,
    editable_fields,
    is_hosted,
    mirrors_of,
    repository_of,
)

ALLOWED, BLOCKED = (("spec", "registrySources", key) for key in ("allowedRegistries", "blockedRegistries"))
PUBLISHERS = ("openshift-release-dev", "openshift", "okd")
OWN_POLICY = "openshift"
CATALOGS = "registry.redhat.io"
EDIT = Command.oc("To edit the list, run", "edit images.config.openshift.io", "cluster")


@dataclass(frozen=True, kw_only=True)
class ImageConfig(Editable):
    allowed: list[str]
    blocked: list[str]

    def shuts_out(self, name: str) -> bool:
        return not _covering(self.allowed, name) if self.allowed else bool(_covering(self.blocked, name))

    @property
    def as_evidence(self) -> str:
        verb = "allows only" if self.allowed else "blocks"
        return f"images.config cluster {verb} {listing(self.allowed or self.blocked)}."


def _image_config(item: Json) -> ImageConfig | None:
    allowed, blocked = ([*map(str, dig(item, *path, default=()))] for path in (ALLOWED, BLOCKED))
    found = ImageConfig(**editable_fields(item, ALLOWED, BLOCKED), allowed=allowed, blocked=blocked)
    return found if allowed or blocked else None


CONFIG = Resource("images.config", (f"{CONFIG_API}/images",), "cluster", optional=True, keep=_image_config)


class Policy(NamedTuple):
    name: str
    scopes: list[str]


def _policy(item: Json) -> Policy:
    return Policy(name_of(item), [*map(str, dig(item, "spec", "scopes", default=()))])


POLICIES = Resource("clusterimagepolicies", (f"{CONFIG_API}/clusterimagepolicies",), optional=True, keep=_policy)


class RegistryPolicy(Fixable):
    id = "registry_policy"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.20/pkg/controller/container-runtime-config/helpers.go"
    effect = "stalls_update"
    rollout = "reload"
    impact = (
        "Running pods keep the images that the nodes already have, but the images of a new release cannot be pulled."
    )
    fix = "Adds just the release's repositories to `allowedRegistries`, or takes them out of `blockedRegistries`."
    role = SHARED_ROLE
    rescues = True
    resources = (CONFIG, VERSION, INFRASTRUCTURE, POLICIES, *MIRRORS)
    writes = ("patch:images.config.openshift.io=cluster",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield CONFIG
        if snapshot.one(CONFIG):
            yield VERSION
            yield from MIRRORS
            if _signed_in_target(snapshot):
                yield INFRASTRUCTURE
            if _has_policies(snapshot):
                yield POLICIES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (config := snapshot.one(CONFIG)):
            return
        release, content = _repositories(snapshot)
        scopes = _release_scopes(snapshot)
        needed = list(dict.fromkeys((*release, content, *scopes)))
        if missing := [name for name in needed if config.allowed and not _covering(config.allowed, name)]:
            yield self._not_allowed(snapshot, config, missing, scopes)
        # The machine config operator has special cases for an entry that covers the release image itself.
        elif entries := [e for e in config.blocked if _covered(e, [content, *scopes]) and not covers(e, release[0])]:
            yield self._blocked(snapshot, config, entries, [content, *scopes])
        mirrors = _mirrors(snapshot, needed)
        for entry in _covering(config.blocked, release[0]):
            if scopes and _is_rejected(snapshot, config, entry, release[0], scopes):
                yield _rejected(config, entry)
            elif covers(entry, content) or not mirrors:
                summary = (
                    f"The blocked registry {entry} covers the release. Without a mirror, the entry is ignored. "
                    "With a mirror, only the release image is exempted, and the images of its components may be "
                    "rejected."
                )
                remedy = "Check that a node can pull a new image of the release, or remove the entry."
                yield _doubt(config, entry, summary, remedy)
        yield from _other_doubts(snapshot, config, mirrors)
        for policy in snapshot.items(POLICIES) if _has_policies(snapshot) else ():
            if policy.name != OWN_POLICY and (outside := _outside(config, policy, release[0])):
                yield _conflict(config, policy, outside)

    def _not_allowed(self, snapshot: Snapshot, config: ImageConfig, missing: list[str], scopes: list[str]) -> Finding:
        summary = f"The list of allowed registries lacks {listing(missing)}, which holds the release's images."
        evidence = [
            config.as_evidence,
            "Nodes check an image's own name against that list, even if they pull it from a mirror.",
        ]
        if signed := [name for name in missing if name in scopes]:
            evidence.append(
                f"The release's ClusterImagePolicy {OWN_POLICY} covers {listing(signed)}. The machine config operator "
                "rejects a list that leaves out any of the policy's scopes."
            )
        values: dict[Path, list[str]] = {ALLOWED: [*config.allowed, *missing]}
        caution = "The fix loosens a security policy, and is rolled out to every node."
        finding = Finding(object="cluster", summary=summary, evidence=evidence)
        return self.offer_fields(snapshot, finding, f"Allow {listing(missing)}", CONFIG, config, values, caution)

    def _blocked(self, snapshot: Snapshot, config: ImageConfig, entries: list[str], needed: list[str]) -> Finding:
        covered = dict.fromkeys(name for entry in entries for name in _covered(entry, needed))
        summary = f"The list of blocked registries covers {listing(covered)}, which holds the release's images."
        evidence = [f"images.config cluster blocks {listing(entries)}."]
        finding = Finding(object="cluster", summary=summary, evidence=evidence)
        values: dict[Path, list[str]] = {BLOCKED: [entry for entry in config.blocked if entry not in entries]}
        caution = "The fix loosens a security policy, and the nodes may be drained while the change is rolled out."
        return self.offer_fields(snapshot, finding, f"Unblock {listing(entries)}", CONFIG, config, values, caution)


def _signed_in_target(snapshot: Snapshot) -> list[str]:
    return [] if snapshot.upgrade.is_okd else signed_in(snapshot.upgrade.target.release)


def _has_policies(snapshot: Snapshot) -> bool:
    return bool(signed_in(snapshot.upgrade.version.release))


def _release_scopes(snapshot: Snapshot) -> list[str]:
    """Those of the release's ClusterImagePolicy, as the target has it and as it is now. A hosted cluster has none."""
    coming = _signed_in_target(snapshot)
    policies = snapshot.items(POLICIES) if _has_policies(snapshot) and not snapshot.failure(POLICIES) else []
    present = [scope for policy in policies if policy.name == OWN_POLICY for scope in policy.scopes]
    return [*(coming if coming and not is_hosted(snapshot) else ()), *present]


def _mirrors(snapshot: Snapshot, repositories: list[str]) -> list[str]:
    rules = [rule for kind in MIRRORS if not snapshot.failure(kind) for own in snapshot.items(kind) for rule in own]
    return list(dict.fromkeys(mirror for name in repositories for mirror in mirrors_of(rules, name)))


def _is_rejected(snapshot: Snapshot, config: ImageConfig, entry: str, release: str, scopes: list[str]) -> bool:
    """For a blocked entry that covers the release image. The operator ignores it unless that image has a mirror.

    With a mirror, it allows the release's repository alone, and then rejects every scope that lies outside that or
    inside a wider entry.
    """
    rules = [rule for kind in MIRRORS for own in snapshot.items(kind) for rule in own]
    if all(config.shuts_out(mirror) for mirror in mirrors_of(rules, release)):
        return False
    return any(not covers(release, scope) or (entry != release and covers(entry, scope)) for scope in scopes)


def _outside(config: ImageConfig, policy: Policy, release: str) -> list[str]:
    """The policy's scopes for which the operator rejects the list."""
    if config.allowed:
        return [scope for scope in policy.scopes if config.shuts_out(scope)]
    blocked = [entry for entry in config.blocked if not covers(entry, release)]
    return [scope for scope in policy.scopes if _covering(blocked, scope)]


def _rejected(config: ImageConfig, entry: str) -> Finding:
    return Finding(
        object=entry,
        summary=f"The blocked registry {entry} conflicts with the ClusterImagePolicy that the release brings.",
        evidence=[
            config.as_evidence,
            "The release has a mirror, so the machine config operator keeps the entry. It then rejects the image "
            "configuration, and the pools stop.",
        ],
        remedy=(
            "Remove the entry. To keep the nodes from contacting the source, first set mirrorSourcePolicy: "
            "NeverContactSource in the ImageDigestMirrorSet."
        ),
        commands=[EDIT],
    )


def _conflict(config: ImageConfig, policy: Policy, scopes: list[str]) -> Finding:
    return Finding(
        object=f"clusterimagepolicy/{policy.name}",
        summary=f"The ClusterImagePolicy {policy.name} covers {listing(scopes)}, from which nodes may not pull.",
        evidence=[config.as_evidence, "The machine config operator rejects such a list, and the pools stop."],
        remedy="Take those scopes out of the policy, or let the nodes pull from them.",
        commands=[EDIT],
    )


def _doubt(config: ImageConfig, subject: str, summary: str, remedy: str) -> Finding:
    return Finding(
        object=subject, summary=summary, evidence=[config.as_evidence], remedy=remedy, commands=[EDIT], effect="advice"
    )


def _other_doubts(snapshot: Snapshot, config: ImageConfig, mirrors: list[str]) -> Iterator[Finding]:
    for mirror in filter(config.shuts_out, mirrors):
        summary = f"The registry policy blocks {mirror}, a mirror of the release."
        yield _doubt(config, mirror, summary, "Allow the nodes to pull from this mirror.")
    is_listed = any(entry.startswith(CATALOGS) for entry in config.allowed)
    if not snapshot.upgrade.is_okd and not is_listed and config.shuts_out(CATALOGS):
        summary = f"The registry policy blocks {CATALOGS}, which holds the new release's operator catalogs."
        remedy = "Unless you have turned the default catalogs off, allow the nodes to pull from this registry."
        yield _doubt(config, CATALOGS, summary, remedy)


def _repositories(snapshot: Snapshot) -> tuple[list[str], str]:
    """Those of the running and the next release image, and the one of the components' images."""
    upgrade, version = snapshot.upgrade, cluster_version(snapshot)
    if not upgrade.is_okd:
        release, content = RELEASES, components_of(upgrade.target.release[0])
    elif facts(upgrade.target.release).centos or "scos" in upgrade.version.text:
        release, content = "quay.io/okd/scos-release", "quay.io/okd/scos-content"
    else:
        release, content = "quay.io/openshift/okd", "quay.io/openshift/okd-content"
    images = (*(update.image for update in version.history[:1]), version.requested and version.requested_image)
    named = [repository_of(image) for image in images if image]
    is_public = all(name.startswith(tuple(f"quay.io/{owner}/" for owner in PUBLISHERS)) for name in named)
    return [*named, *([release] * is_public)], content


def _covering(entries: list[str], repository: str) -> list[str]:
    return [entry for entry in entries if covers(entry, repository)]


def _covered(entry: str, repositories: list[str]) -> list[str]:
    return [repository for repository in repositories if covers(entry, repository)]


RULE = RegistryPolicy()
