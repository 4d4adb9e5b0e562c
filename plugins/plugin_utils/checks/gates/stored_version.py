"""One of OpenShift's CRDs still lists a stored version that the new release drops."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..toolkit import Command, Explained, Finding, Json, Reads, Resource, Snapshot, Upgrade, dig, listing, releases
from ..views import VERSION, cluster_version

REFUSED = re.compile(r'Could not update customresourcedefinition "([a-z0-9.-]+)"[^\n]*the object is invalid')
# OpenShift took that removal back before 4.19 came out.
EARLY_IN_OKD = {"4.19.0-okd-scos.0": (4, 21)}


class Definition(NamedTuple):
    storage: str
    """The version in which objects are written now."""
    older: list[str]
    """Those in which some may still be stored."""


def _definition(item: Json) -> Definition:
    storage = "".join(str(version["name"]) for version in item["spec"]["versions"] if version.get("storage"))
    return Definition(
        storage, [str(name) for name in dig(item, "status", "storedVersions", default=()) if name != storage]
    )


def _crd(name: str) -> Resource[Definition]:
    collection = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    return Resource(f"the CRD {name}", (collection,), name, optional=True, keep=_definition)


class StoredVersion(Explained):
    id = "stored_version"
    source = "https://github.com/okd-project/okd/issues/2195"
    effect = "stalls_update"
    since = (4, 3)
    impact = "The API server refuses a CRD that lacks one of its stored versions, and the update stops at that CRD."
    resources = (VERSION,)
    also_reads = ("get:customresourcedefinitions.apiextensions.k8s.io",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from map(_crd, _dropped(snapshot.upgrade))
        if snapshot.upgrade.in_progress:
            yield VERSION
            yield from map(_crd, _refused(snapshot))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        dropped = _dropped(snapshot.upgrade)
        for name, version in dropped.items():
            if (found := snapshot.one(_crd(name))) and version in found.older:
                yield _finding(snapshot, name, found, f"{version} as a stored version, which the new release drops")
        for name in _refused(snapshot) if snapshot.upgrade.in_progress else ():
            # Another rule reports the refusal, whether or not this can be read.
            found = None if name in dropped or snapshot.failure(_crd(name)) else snapshot.one(_crd(name))
            if found and found.older:
                yield _finding(
                    snapshot,
                    name,
                    found,
                    f"{listing(found.older)} as stored, which is probably why its new form is refused",
                )


def _dropped(upgrade: Upgrade) -> dict[str, str]:
    """By the next update only, because the release before a removal usually tidies the list itself."""
    following = upgrade.in_progress or upgrade.next_stop
    release = EARLY_IN_OKD.get(following.text, following.release)
    return dict(releases.facts(release).drops_stored) if following.release > upgrade.version.release else {}


def _refused(snapshot: Snapshot) -> list[str]:
    failing = cluster_version(snapshot).condition("Failing")
    return list(dict.fromkeys(REFUSED.findall(failing.message))) if failing.is_true else []


def _finding(snapshot: Snapshot, name: str, found: Definition, fault: str) -> Finding:
    patch = json.dumps({"status": {"storedVersions": [found.storage]}}, separators=(",", ":"))
    everywhere = ("--all", "--all-namespaces", "--overwrite", f"rewritten={snapshot.time}")
    return Finding(
        object=name,
        summary=f"The CRD still lists {fault}.",
        evidence=[
            f"Its status.storedVersions has {listing(found.older)} beside {found.storage}, the present storage version."
        ],
        remedy=(
            f"Have every object of the CRD written again, which stores it as {found.storage}, and only then shorten "
            "the list. An object that is left in a dropped version can no longer be read."
        ),
        commands=[
            Command.oc("To write them again, run", "annotate", name, *everywhere),
            Command.oc("If that succeeds, run", "patch crd", name, "--subresource=status", "--type=merge", "-p", patch),
        ],
        root=f"CRD {name}",
    )


RULE = StoredVersion()
