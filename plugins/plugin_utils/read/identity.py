"""Which cluster this is, what it is called, what it runs and where its upgrade goes."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from ..access.api import Api
from ..base.errors import MALFORMED, ApiError, InputError
from ..base.objects import Json, dig
from ..base.releases import successors
from ..base.versions import Upgrade, Version
from ..cluster.kinds.cluster_version import offered_in, requested_in
from ..cluster.kinds.common import CONFIG_API
from ..cluster.kinds.pools import POOLS
from ..cluster.rollout import standing
from ..model.snapshot import Snapshot
from . import reader

CLUSTER_VERSION = "/apis/config.openshift.io/v1/clusterversions/version"
ASK = "Set remediation_cluster_version, for example -e remediation_cluster_version=3.7"


def identify(api: Api, version: Version | None, target: Version | None) -> tuple[str, Upgrade]:
    """The cluster's id and its upgrade. The versions given override those found."""
    kubernetes = api.get("/version")
    cluster_version = _find(api, CLUSTER_VERSION, optional=version is not None)
    in_progress = None
    if cluster_version:
        if version and version.release < (4, 0):
            raise InputError(
                f"remediation_cluster_version is {version}, but this is OpenShift 4: it has a ClusterVersion."
            )
        running, desired = _history(cluster_version)
        version = version or _reported(running)
        in_progress = _reported(desired) if desired else None
        target = target or _requested(cluster_version, version)
        has_been_updated = len(dig(cluster_version, "status", "history", default=[])) > 1
        if not (target or in_progress) and has_been_updated and _workers_are_updating(api, version):
            target = version
    version = version or _openshift_3(api, kubernetes)
    if target and target.precedes(version):
        raise InputError(f"remediation_target_version is {target}, which is older than the cluster's {version}.")
    cluster_id = dig(cluster_version, "spec", "clusterID") or dig(
        _find(api, "/api/v1/namespaces/kube-system", optional=True), "metadata", "uid", default=""
    )
    return cluster_id, Upgrade(version, target or in_progress or _assumed(cluster_version, version), in_progress)


def _assumed(cluster_version: Json | None, version: Version) -> Version:
    """Where the way forks, the channel tells which branch the cluster is on, or else its offers do."""
    if len(choice := successors(version.release)) == 1:
        return version.next_minor()
    channel = Version.find(str(dig(cluster_version, "spec", "channel")).rpartition("-")[2])
    if channel and channel.release in choice:
        return version.next_minor([channel.release])
    offered = (Version.find(str(offer.get("version"))) for offer in offered_in(cluster_version or {}))
    return version.next_minor([found.release for found in offered if found])


def _find(api: Api, path: str, optional: bool) -> Json | None:
    try:
        found = api.find(path)
    except ApiError as error:
        if not (optional and error.code == 403):
            raise
        return None
    return found if found and "paths" not in found else None


def _history(cluster_version: Json) -> tuple[str, str]:
    """The last version that was completely applied, and the one being applied, if any."""
    history = dig(cluster_version, "status", "history", default=[])
    desired = dig(cluster_version, "status", "desired", "version") or dig(
        next(iter(history), None), "version", default=""
    )
    completed = [entry for entry in history if entry.get("state") == "Completed"]
    running = dig(next(iter(completed or history[-1:]), None), "version", default=desired)
    # A move to the multi-architecture image is an update to the same version.
    is_updating = desired != running or (completed and history[0].get("state") != "Completed")
    return running, desired if is_updating else ""


def _requested(cluster_version: Json, version: Version) -> Version | None:
    """A request to go back is no target, nor is an image whose version the cluster does not know."""
    try:
        requested = Version.parse(requested_in(cluster_version))
    except MALFORMED:
        return None
    return None if requested.precedes(version) else requested


def _workers_are_updating(api: Api, version: Version) -> bool:
    """The ClusterVersion calls an update complete while the workers are still being drained."""
    snapshot = reader.fill(Snapshot(Upgrade(version, version), []), api, [POOLS])
    if more := standing.reads(snapshot):
        reader.fill(snapshot, api, more)
    update = standing.standing(snapshot)
    return update is not None and update.is_update


def _openshift_3(api: Api, kubernetes: Json) -> Version:
    if openshift := _find(api, "/version/openshift", optional=False):
        return _reported(str(openshift.get("gitVersion", "")))
    # Some 3.11 masters lack /version/openshift. 3.N is built on Kubernetes 1.N.
    if str(kubernetes.get("gitVersion")).startswith("v1.11.") and _find(api, "/oapi/v1", optional=True):
        return Version.parse("3.11")
    raise InputError(f"The server (Kubernetes {kubernetes.get('gitVersion')}) gives no OpenShift version. {ASK}")


def _reported(text: str) -> Version:
    try:
        return Version.parse(text)
    except ValueError as error:
        raise InputError(f"The cluster gives its version as {text[:80]!r}, which {error}. {ASK}") from None


def own_name(api: Api | None, server: str, context: str, cluster_id: str) -> str:
    """The one that it was installed under, where that can be found. `api` is None if it cannot be asked."""
    status: Json = {}
    with suppress(ApiError):
        status = dig(api.find(f"{CONFIG_API}/infrastructures/cluster") if api else None, "status", default={})
    # The installer shortens the name, and adds five characters of its own.
    installed = re.sub(r"-[a-z0-9]{5}$", "", str(status.get("infrastructureName") or ""))
    host = urlsplit(server).netloc
    names = (
        *(_in_api_address(str(status.get("apiServerURL") or "")), installed, _in_api_address(server)),
        # `oc login` names a context for its project and user, and the installer calls every one admin.
        context if re.fullmatch(r"[\w.-]+", context) and context not in ("admin", "default") else "",
        cluster_id[:8] if host.startswith("localhost") else host or cluster_id[:8],
    )
    return next((name[:100] for name in names if name and name != "localhost"), "unnamed")


def _in_api_address(url: str) -> str:
    return match[1] if (match := re.match(r"https://api(?:-int)?\.([\w-]+)\.", url)) else ""
