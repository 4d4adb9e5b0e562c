"""An SCC that OpenShift does not ship takes the platform's own pods."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.diagnosis.admitters import STOCK_SCC
from ...cluster.kinds.scc_grants import EVERY_ACCOUNT
from ..toolkit import (
    SHARED_ROLE,
    Backport,
    Command,
    Finding,
    Fixable,
    Reads,
    Snapshot,
    Upgrade,
    edits,
    has_backport,
    listing,
    progress,
)
from ..views import INFRASTRUCTURE, NAMESPACES, PODS, Pod, payload_pods
from .sccs import PRIORITY, SCCS, Scc

# Until then the namespace of the pod that unpacks a release was exempt from SCCs.
FIRST_WITH_ADMISSION = (4, 10)
ASKS_FOR_WRITABLE_ROOT = {(4, 10): Backport(29, "2022-08-19"), (4, 11): Backport(1, "2022-08-16")}
NAMES_ITS_SCC = {
    (4, 14): Backport(51),
    (4, 15): Backport(49),
    (4, 16): Backport(38),
    (4, 17): Backport(21),
}
PRIORITY_OF_ANYUID = 10


class CustomScc(Fixable):
    id = "custom_scc"
    source = "https://github.com/openshift/cluster-version-operator/commit/8405947c6c971d1e604315bda9401b834f590412"
    effect = "blocks_update"
    impact = "The SCC can change the user or the file system of a platform pod, which then fails when it is recreated."
    fix = "Clears the SCC's `priority` until `restore`, if the pod that unpacks the release then gets another SCC."
    role = SHARED_ROLE
    resources = (SCCS, INFRASTRUCTURE, NAMESPACES, PODS, *progress.READS)
    writes = ("get+patch:securitycontextconstraints.security.openshift.io",)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not _is_exposed(upgrade)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield SCCS
        if not any(map(_is_custom, snapshot.items(SCCS))):
            return
        if _takers(snapshot)[0]:
            yield from (INFRASTRUCTURE, *progress.READS)
        # A must-gather lacks the tenants' namespaces, which is no gap here.
        if not snapshot.has(NAMESPACES):
            yield NAMESPACES
        yield payload_pods(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        takers, harmless = _takers(snapshot)
        # With a hosted control plane, the release is unpacked on the management cluster.
        if takers and not snapshot.failure(INFRASTRUCTURE) and any(i.is_hosted for i in snapshot.items(INFRASTRUCTURE)):
            takers = []
        yield from (self._blocker(snapshot, scc, harmless) for scc in takers)
        for scc in snapshot.items(SCCS):
            if _is_custom(scc) and scc not in takers:
                yield from _advice(scc, snapshot.items(payload_pods(snapshot)))

    def _blocker(self, snapshot: Snapshot, scc: Scc, harmless: Scc | None) -> Finding:
        order = "has a higher priority" if not harmless or scc.priority > harmless.priority else "is at least as strict"
        evidence = [
            f"On {snapshot.upgrade.version} the pod that unpacks the release names no SCC, and its service account "
            "may use every SCC.",
            f"The SCC {scc.name} admits the pod, and is tried before {harmless.name if harmless else 'the others'}, "
            f"because it {order}.",
            f"The SCC {_harm(scc)}.",
        ]
        summary = f"The pod that unpacks the new release would run under the custom SCC {scc.name}, and would fail."
        edit = Command.oc(
            "Change that setting of the SCC, or remove the SCC, until the update has begun", "edit scc", scc.name
        )
        finding = Finding(object=scc.name, summary=summary, evidence=evidence, root=f"scc {scc.name}")
        if not harmless or replace(scc, priority=0).rank < harmless.rank:
            return replace(finding, commands=[edit])
        change = edits.set_fields("fix", "Clear its priority", snapshot, SCCS, scc.editable, {PRIORITY: None})
        caution = "Meanwhile, new pods of the applications that need this SCC may be admitted under another SCC."
        return self.offer(snapshot, finding, [progress.until_upgraded(snapshot, change)], caution)


def _advice(scc: Scc, pods: list[Pod]) -> Iterator[Finding]:
    evidence = [f"The SCC has the priority {scc.priority} and runAsUser {scc.user_strategy}."]
    everyone = sorted(EVERY_ACCOUNT & {*scc.groups})
    if taken := [pod.key for pod in pods if _has_taken(scc, pod)]:
        summary = f"Pods of the platform run under the custom SCC {scc.name}."
        evidence.append(f"These pods were admitted under the SCC: {listing(taken, 5)}.")
    elif scc.priority > (0 if everyone else PRIORITY_OF_ANYUID):
        summary = (
            f"The custom SCC {scc.name} is tried before OpenShift's own SCCs, so new platform pods may run under it."
        )
        users = f"the group {everyone[0]}" if everyone else "each operator whose service account is a cluster-admin"
        evidence.append(f"The SCC can be used by {users}.")
    else:
        return
    cure = (
        "Clear the SCC's priority"
        if scc.priority > 0
        else "Check that these pods work under the SCC, or change the SCC"
    )
    yield Finding(
        object=scc.name,
        summary=summary,
        evidence=evidence,
        remedy="An update recreates the platform's pods.",
        commands=[Command.oc(cure, "edit scc", scc.name)],
        effect="advice",
        left_to_user=True,
        root=f"scc {scc.name}",
    )


def _is_custom(scc: Scc) -> bool:
    return not STOCK_SCC.fullmatch(scc.name) and scc.rewriter != "the cluster version operator"


def _is_exposed(upgrade: Upgrade) -> bool:
    """The running release makes the pod. An update that is under way is past that."""
    is_pinned = has_backport(upgrade.version, NAMES_ITS_SCC)
    return upgrade.version.release >= FIRST_WITH_ADMISSION and not is_pinned and not upgrade.in_progress


def _harm(scc: Scc) -> str:
    if scc.has_read_only_root:
        return "sets readOnlyRootFilesystem, and the pod has to move files out of its own image"
    if not scc.allows_root:
        return f"has runAsUser {scc.user_strategy}, and the pod has to write to the node as root"
    return "forbids privilege escalation, which makes a privileged pod invalid" if scc.forbids_escalation else ""


def _takers(snapshot: Snapshot) -> tuple[list[Scc], Scc | None]:
    """The SCCs that would break the release's pod, in the order in which they are tried, and the next SCC."""
    takers: list[Scc] = []
    asks_to_write = has_backport(snapshot.upgrade.version, ASKS_FOR_WRITABLE_ROOT)
    for scc in sorted(snapshot.items(SCCS), key=lambda scc: scc.rank) if _is_exposed(snapshot.upgrade) else ():
        if scc.admits_host_pods and not (scc.has_read_only_root and asks_to_write):
            if not (_is_custom(scc) and _harm(scc)):
                return takers, scc
            takers.append(scc)
    return takers, None


def _has_taken(scc: Scc, pod: Pod) -> bool:
    """An add-on in one of the platform's namespaces may have been given the SCC on purpose."""
    is_granted = f"system:serviceaccount:{pod.namespace}:{pod.account}" in scc.users
    return pod.particulars.scc == scc.name and not pod.has_ended and not is_granted


RULE = CustomScc()
