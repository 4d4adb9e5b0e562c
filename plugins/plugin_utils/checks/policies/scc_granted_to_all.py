"""Everybody may use the SCC privileged or anyuid, so the platform's new pods can get it in place of their own."""

from collections.abc import Iterator
from typing import NamedTuple

from ...cluster.kinds import scc_grants
from ...cluster.kinds.pod_specs import containers_of
from ...cluster.kinds.scc_grants import Grant
from ..toolkit import (
    Explained,
    Finding,
    Json,
    Reads,
    Resource,
    Snapshot,
    dig,
    is_payload,
    listing,
    name_of,
    namespace_of,
)
from ..views import PODS, Pod
from .sccs import SCCS

# They give a pod no user ID.
WITHOUT_USER = ("privileged", "anyuid")


class Rootless(NamedTuple):
    """A Deployment of the platform whose pods must not run as root, and leave it to their SCC to choose a user."""

    namespace: str
    name: str
    has_seccomp: bool
    """anyuid does not admit such a pod."""


def _rootless(item: Json) -> Rootless | None:
    template = dig(item, "spec", "template", default={})
    if not is_payload(namespace_of(item)) or dig(template, "metadata", "annotations", "openshift.io/required-scc"):
        return None
    shared = dict(dig(template, "spec", "securityContext", default={}))
    contexts = [shared | dict(c.get("securityContext") or {}) for c in containers_of(template.get("spec") or {})]
    if not any(context.get("runAsNonRoot") and context.get("runAsUser") is None for context in contexts):
        return None
    return Rootless(namespace_of(item), name_of(item), any(context.get("seccompProfile") for context in contexts))


DEPLOYMENTS = Resource("deployments", ("/apis/apps/v1/deployments",), keep=_rootless, usable_in_part=True)


class SccGrantedToAll(Explained):
    id = "scc_granted_to_all"
    source = "https://github.com/okd-project/okd/issues/1163"
    effect = "stalls_update"
    impact = "A platform pod that must not run as root gets no user ID from that SCC, and does not start."
    resources = (SCCS, *scc_grants.READS, DEPLOYMENTS, PODS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (SCCS, *scc_grants.READS)
        if _grants(snapshot):
            yield DEPLOYMENTS
            yield PODS.only_in(found.namespace for found in snapshot.items(DEPLOYMENTS))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for grant in _grants(snapshot):
            yield _finding(grant, _pods_at_stake(snapshot, grant))


def _grants(snapshot: Snapshot) -> list[Grant]:
    sccs = (scc for scc in snapshot.items(SCCS) if scc.name in WITHOUT_USER)
    grants = (grant for scc in sccs for grant in scc_grants.to_everybody(scc.name, scc.groups, snapshot.items))
    return list({grant.title: grant for grant in grants}.values())


def _pods_at_stake(snapshot: Snapshot, grant: Grant) -> list[Pod]:
    every = snapshot.items(DEPLOYMENTS)
    own = {(found.namespace, found.name) for found in every if grant.scc != "anyuid" or not found.has_seccomp}
    pods = snapshot.items(PODS.only_in(found.namespace for found in every))
    return [pod for pod in pods if (pod.namespace, pod.workload[1]) in own and not pod.has_ended]


def _finding(grant: Grant, pods: list[Pod]) -> Finding:
    restricted = [pod for pod in pods if pod.particulars.scc.startswith("restricted")]
    failing = [pod for pod in pods if pod.particulars.scc == grant.scc and _lacks_user(pod)]
    # Which SCC comes first depends on the release and on the pod, so a pod that was admitted since is the best guide.
    spared = [pod for pod in restricted if grant.created and pod.created > grant.created]
    if failing:
        sign = f"These pods got that SCC, and would run as root: {listing((pod.key for pod in failing), 3)}."
    elif spared:
        sign = f"The pod {spared[0].key} was made after the grant, and still got its own SCC."
    elif restricted:
        sign = f"These pods count on a user ID from their SCC: {listing((pod.key for pod in restricted), 3)}."
    else:
        sign = "No pod of the platform was found that counts on a user ID from its SCC."
    is_harmful = bool(failing or (restricted and not spared))
    harm = ", and the platform's pods cannot start under it" if is_harmful else ""
    return Finding(
        object=grant.binding or grant.scc,
        summary=f"Every service account may use the SCC {grant.scc}{harm}.",
        evidence=[sign, grant.sentence],
        remedy=grant.remedy + " After that, delete the pods that have failed." * bool(failing),
        commands=[grant.revocation],
        effect=None if is_harmful else "advice",
        root=grant.title,
    )


def _lacks_user(pod: Pod) -> bool:
    return any(container.state and "runAsNonRoot" in container.state.message for container in pod.containers)


RULE = SccGrantedToAll()
