"""A ResourceQuota or a ClusterResourceQuota limits one of the platform's own namespaces."""

from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import (
    SHARED_ROLE,
    Change,
    Command,
    Finding,
    Fixable,
    Reads,
    Snapshot,
    edits,
    listing,
    progress,
    removals,
)
from . import quotas
from .quotas import CLUSTER_QUOTAS, LABEL_SELECTOR, NAME_LABEL, QUOTAS, SPACES, Quota

REFUSALS_SHOWN = 6


class PlatformQuota(Fixable):
    id = "platform_quota"
    source = "https://github.com/openshift/managed-notifications/blob/master/osd/ResourceQuotaOpenshiftNamespace.json"
    effect = "stalls_update"
    impact = "An update recreates the platform's pods, and waits for as long as a quota refuses any of them."
    fix = (
        "Deletes the ResourceQuota, or takes the platform's namespaces out of the ClusterResourceQuota, until "
        "`restore`."
    )
    role = SHARED_ROLE
    rescues = True
    resources = (QUOTAS, CLUSTER_QUOTAS, SPACES, *quotas.OF_A_NAMESPACE, *progress.READS)
    writes = ("get+create+delete:resourcequotas", "get+patch:clusterresourcequotas.quota.openshift.io")

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (QUOTAS, CLUSTER_QUOTAS)
        # A must-gather lacks the tenants' namespaces, which is no gap here.
        if snapshot.items(CLUSTER_QUOTAS) and not snapshot.has(SPACES):
            yield SPACES
        if limited := {name for _, namespaces in _reach(snapshot) for name in namespaces}:
            yield from progress.READS
            yield from (kind.only_in(limited) for kind in quotas.OF_A_NAMESPACE)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for quota, namespaces in _reach(snapshot):
            title = f"The {'' if quota.namespace else 'Cluster'}ResourceQuota {quota.name}"
            where = listing(namespaces, 3)
            evidence = [f"The quota allows {listing(f'{cap.resource}={cap.hard}' for cap in quota.caps)}."]
            if refusals := [line for namespace in namespaces for line in _refusals(snapshot, quota, namespace)]:
                summary = f"{title} would refuse the platform's new pods."
                finding = Finding(object=quota.key, summary=summary, evidence=[*evidence, *refusals[:REFUSALS_SHOWN]])
            else:
                evidence.append(
                    "Nothing shows that the quota would refuse a pod, but the new release may need more resources."
                )
                finding = Finding(
                    object=quota.key,
                    summary=f"{title} limits the platform in {where}.",
                    evidence=evidence,
                    effect="advice",
                )
            yield self._with_cure(snapshot, replace(finding, root=f"quota {quota.key}"), quota, namespaces)

    def _with_cure(self, snapshot: Snapshot, finding: Finding, quota: Quota, namespaces: list[str]) -> Finding:
        def offer(change: Change) -> Finding:
            caution = "Once the fix is undone, the quota is back unchanged and can refuse the platform's pods again."
            # Without a sign of harm, a broad approval must not lift a limit that someone chose.
            by_name = finding.effect == "advice"
            return self.offer(snapshot, finding, [progress.until_upgraded(snapshot, change)], caution, by_name)

        if quota.namespace:
            finding = replace(finding, remedy="Remove the quota, at least for the duration of the update.")
            change = removals.removal(f"Delete the ResourceQuota {quota.key}", snapshot, QUOTAS, quota)
            return offer(change)
        finding = replace(finding, remedy=f"Take {listing(namespaces, 3)} out of the quota's selector.")
        # Before 4.8 a namespace has no label with its name.
        if any(NAME_LABEL not in space.labels for space in snapshot.items(SPACES) if space.name in namespaces):
            edit = Command.oc("Run", "edit clusterresourcequota", quota.name)
            return replace(finding, commands=[edit], left_to_user=True)
        selector = quota.value(LABEL_SELECTOR) or {}
        exemption = {"key": NAME_LABEL, "operator": "NotIn", "values": namespaces}
        narrowed = selector | {"matchExpressions": [*(selector.get("matchExpressions") or ()), exemption]}
        values: dict[edits.Path, object] = {LABEL_SELECTOR: narrowed}
        description = f"Take {listing(namespaces, 3)} out of its selector"
        return offer(edits.set_fields("fix", description, snapshot, CLUSTER_QUOTAS, quota.editable, values))


def _reach(snapshot: Snapshot) -> Iterator[tuple[Quota, list[str]]]:
    """Each quota, with the platform's namespaces that it limits."""
    yield from ((quota, [quota.namespace]) for quota in snapshot.items(QUOTAS))
    for quota in snapshot.items(CLUSTER_QUOTAS):
        if namespaces := sorted(space.name for space in snapshot.items(SPACES) if space.is_under(quota)):
            yield quota, namespaces


def _refusals(snapshot: Snapshot, quota: Quota, namespace: str) -> Iterator[str]:
    demands = [demand for kind in quotas.DEMANDS for demand in snapshot.items(kind.only_in([namespace]))]
    defaults = {key for keys in snapshot.items(quotas.DEFAULTS.only_in([namespace])) for key in keys}
    return quotas.refusals(quota, demands, defaults)


RULE = PlatformQuota()
