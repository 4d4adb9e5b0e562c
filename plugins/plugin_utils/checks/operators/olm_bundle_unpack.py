"""OLM's job to unpack an operator's bundle failed, and OLM does not try again."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...base.objects import NAMESPACE_NAME
from ..toolkit import (
    Command,
    Condition,
    Finding,
    Fixable,
    Json,
    Note,
    Reads,
    Resource,
    Snapshot,
    condition_of,
    dig,
    edits,
    key_of,
    listing,
    namespace_of,
)
from ..views import Editable, editable_fields

# Before it, OLM unpacks as a step of an InstallPlan, and never takes a failed plan up again.
RETRIES_FROM = (4, 14)


def _owner(item: Json, kind: str) -> str:
    owners = dig(item, "metadata", "ownerReferences", default=[])
    return next((str(owner["name"]) for owner in owners if owner.get("kind") == kind), "")


class Subscription(NamedTuple):
    key: str
    catalog_namespace: str
    catalog: str
    failure: Condition


@dataclass(frozen=True, kw_only=True)
class Owned(Editable):
    owner: str
    """Of a job, the bundle's ConfigMap. Of that, the catalog."""


def _stuck_subscription(item: Json) -> Subscription | None:
    # Older releases tell of it through the InstallPlan.
    plan = condition_of(item, "InstallPlanFailed")
    failure = plan if plan.is_true and "unpack" in plan.message.lower() else condition_of(item, "BundleUnpackFailed")
    if not failure.is_true:
        return None
    namespace = dig(item, "spec", "sourceNamespace") or namespace_of(item)
    return Subscription(key_of(item), str(namespace), str(dig(item, "spec", "source")), failure)


def _unpack_job(item: Json) -> Owned | None:
    containers = [container["name"] for container in dig(item, "spec", "template", "spec", "containers", default=[])]
    job = Owned(**editable_fields(item), owner=_owner(item, "ConfigMap"))
    return job if containers == ["extract"] and job.owner and not job.deleted else None


def _bundle(item: Json) -> Owned:
    return Owned(**editable_fields(item), owner=_owner(item, "CatalogSource"))


SUBSCRIPTIONS = Resource(
    "subscriptions", ("/apis/operators.coreos.com/v1alpha1/subscriptions",), optional=True, keep=_stuck_subscription
)


def _jobs(namespace: str) -> Resource[Owned]:
    return Resource(f"unpack jobs in {namespace}", (f"/apis/batch/v1/namespaces/{namespace}/jobs",), keep=_unpack_job)


def _config_map(namespace: str, name: str) -> Resource[Owned]:
    collection = f"/api/v1/namespaces/{namespace}/configmaps"
    return Resource(f"configmap {namespace}/{name}", (collection,), name, optional=True, keep=_bundle)


class OlmBundleUnpack(Fixable):
    id = role = "olm_bundle_unpack"
    source = "https://github.com/operator-framework/operator-lifecycle-manager/blob/master/pkg/controller/bundle/bundle_unpacker.go"
    effect = "advice"
    impact = "The operator cannot be updated, and an old operator can block the cluster's update."
    fix = "Deletes the failed Job and its ConfigMap permanently. OLM tries again, and may then update the operator."
    resources = (SUBSCRIPTIONS,)
    also_reads = ("list:jobs.batch", "get:configmaps")
    writes = ("get+delete:jobs.batch", "delete:configmaps")

    def reads(self, snapshot: Snapshot) -> Reads:
        yield SUBSCRIPTIONS
        if snapshot.upgrade.version.release < RETRIES_FROM:
            return
        yield from map(_jobs, _namespaces(snapshot))
        for namespace in _namespaces(snapshot):
            yield from (_config_map(namespace, bundle) for bundle in _failed(snapshot, namespace))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if snapshot.upgrade.version.release < RETRIES_FROM:
            yield from map(_failed_for_good, snapshot.items(SUBSCRIPTIONS))
            return
        unexplained = {subscription.key for subscription in snapshot.items(SUBSCRIPTIONS)}
        for namespace in _namespaces(snapshot):
            for bundle, jobs in _failed(snapshot, namespace).items():
                resource = _config_map(namespace, bundle)
                config_map = snapshot.one(resource)
                catalog = (namespace, config_map.owner if config_map else "")
                waiting = [s.key for s in snapshot.items(SUBSCRIPTIONS) if (s.catalog_namespace, s.catalog) == catalog]
                if not config_map or not waiting:
                    continue
                unexplained -= set(waiting)
                evidence = [
                    *jobs[0].condition("Failed").as_evidence(),
                    f"These Subscriptions are stuck on the catalog {catalog[1]}: {listing(waiting)}.",
                ]
                remedy = (
                    "Unpacking fails again unless the bundle's image can be pulled. "
                    "If you mirror images, mirror that image first."
                )
                changes = [
                    edits.delete("fix", f"Delete Job {job.key}", snapshot, _jobs(namespace), job.editable)
                    for job in jobs
                ]
                changes.append(
                    edits.delete("fix", f"Delete ConfigMap {config_map.key}", snapshot, resource, config_map.editable)
                )
                caution = (
                    "The deletion cannot be undone. "
                    "If the Subscription has automatic approval, OLM then updates the operator."
                )
                finding = Finding(
                    object=config_map.key,
                    summary="OLM could not unpack an operator's bundle.",
                    evidence=evidence,
                    changes=[],
                    remedy=remedy,
                )
                yield self.offer(snapshot, finding, changes, caution)
        if unexplained:
            yield Note(
                f"The Subscription {listing(sorted(unexplained))} reports a failed unpack, but no job has failed. "
                "OLM tries again."
            )


def _failed_for_good(subscription: Subscription) -> Finding:
    look = Command.oc("To find the Job, run", "get jobs", (), "-n", subscription.catalog_namespace)
    remedy = (
        "Deleting the Job is not enough on this release. Find out why the Job failed, make sure that the "
        "bundle's image can be pulled, and then install the operator again, as Red Hat's procedure "
        "'Refreshing failing subscriptions' describes."
    )
    summary = "The operator's bundle could not be unpacked, and this release of OLM does not try again."
    return Finding(
        object=subscription.key,
        summary=summary,
        evidence=subscription.failure.as_evidence(),
        commands=[look],
        remedy=remedy,
        left_to_user=True,
    )


def _namespaces(snapshot: Snapshot) -> list[str]:
    named = {subscription.catalog_namespace for subscription in snapshot.items(SUBSCRIPTIONS)}
    # A tenant writes a Subscription's sourceNamespace, and it goes into a path.
    return sorted(filter(NAMESPACE_NAME.fullmatch, named))


def _failed(snapshot: Snapshot, namespace: str) -> dict[str, list[Owned]]:
    """By bundle, where no attempt is running or has succeeded."""
    attempts: dict[str, list[Owned]] = {}
    for job in snapshot.items(_jobs(namespace)):
        attempts.setdefault(job.owner, []).append(job)
    return {bundle: jobs for bundle, jobs in attempts.items() if all(job.condition("Failed").is_true for job in jobs)}


RULE = OlmBundleUnpack()
