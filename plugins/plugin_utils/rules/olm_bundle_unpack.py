"""OLM's job to unpack an operator's bundle failed, and OLM does not try again."""

from collections.abc import Iterator

from ..analysis.rule_bases import Fixable
from ..base import conditions
from ..base.objects import NAMESPACE_NAME, Json, dig, key_of, namespace_of
from ..base.text import listing
from ..model import edits
from ..model.findings import Finding, Note
from ..model.snapshot import Read, Resource, Snapshot


def _owner(item: Json, kind: str) -> str:
    return next((o["name"] for o in dig(item, "metadata", "ownerReferences", default=[]) if o.get("kind") == kind), "")


def _identity(item: Json) -> Json:
    return {key: item["metadata"].get(key) for key in ("name", "namespace", "uid")}


def _stuck_subscription(item: Json) -> Json | None:
    # Older releases tell of it through the InstallPlan.
    plan = conditions.condition(item, "InstallPlanFailed")
    by_plan = plan.get("status") == "True" and "unpack" in str(plan.get("message")).lower()
    if not by_plan and not conditions.is_true(item, "BundleUnpackFailed"):
        return None
    namespace = dig(item, "spec", "sourceNamespace") or namespace_of(item)
    return {"key": key_of(item), "catalog": dig(item, "spec", "source"), "namespace": namespace}


def _unpack_job(item: Json) -> Json | None:
    containers = [container["name"] for container in dig(item, "spec", "template", "spec", "containers", default=[])]
    if (
        containers != ["extract"]
        or not (bundle := _owner(item, "ConfigMap"))
        or dig(item, "metadata", "deletionTimestamp")
    ):
        return None
    failure = conditions.condition(item, "Failed") if conditions.is_true(item, "Failed") else None
    return {"metadata": _identity(item), "bundle": bundle, "failure": failure}


SUBSCRIPTIONS = Resource(
    "subscriptions", ("/apis/operators.coreos.com/v1alpha1/subscriptions",), optional=True, keep=_stuck_subscription
)


def _jobs(namespace: str) -> Resource:
    return Resource(f"unpack jobs in {namespace}", (f"/apis/batch/v1/namespaces/{namespace}/jobs",), keep=_unpack_job)


def _config_map(namespace: str, name: str) -> Resource:
    return Resource(
        f"configmap {namespace}/{name}",
        (f"/api/v1/namespaces/{namespace}/configmaps",),
        name,
        optional=True,
        keep=lambda item: {"metadata": _identity(item), "catalog": _owner(item, "CatalogSource")},
    )


class OlmBundleUnpack(Fixable):
    id = "olm_bundle_unpack"
    source = "https://github.com/operator-framework/operator-lifecycle-manager/blob/master/pkg/controller/bundle/bundle_unpacker.go"
    effect = "advice"
    impact = "The operator cannot be updated, and an old one can hold the cluster back."
    fix = "Deletes the failed Job and its ConfigMap, for good. OLM tries again, and may then update the operator."
    resources = (SUBSCRIPTIONS,)
    also_reads = ("list:jobs.batch", "get:configmaps")
    writes = ("get+delete:jobs.batch", "delete:configmaps")

    def reads(self, snapshot: Snapshot) -> Iterator[Read]:
        yield SUBSCRIPTIONS
        yield from map(_jobs, _namespaces(snapshot))
        for namespace in _namespaces(snapshot):
            yield from (_config_map(namespace, bundle) for bundle in _failed(snapshot, namespace))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        unexplained = {subscription["key"] for subscription in snapshot.items(SUBSCRIPTIONS)}
        for namespace in _namespaces(snapshot):
            for bundle, jobs in _failed(snapshot, namespace).items():
                resource = _config_map(namespace, bundle)
                config_map = snapshot.one(resource)
                catalog = (namespace, dig(config_map, "catalog"))
                waiting = [s["key"] for s in snapshot.items(SUBSCRIPTIONS) if (s["namespace"], s["catalog"]) == catalog]
                if not config_map or not waiting:
                    continue
                unexplained -= set(waiting)
                evidence = [
                    *conditions.told(jobs[0]["failure"]),
                    f"Stuck on the catalog {catalog[1]}: {listing(waiting)}",
                ]
                remedy = "It fails again unless the bundle's image can be pulled. If you mirror images, do that first."
                changes = [
                    edits.delete("fix", f"Delete Job {key_of(job)}", snapshot, _jobs(namespace), job) for job in jobs
                ]
                changes.append(
                    edits.delete("fix", f"Delete ConfigMap {key_of(config_map)}", snapshot, resource, config_map)
                )
                caution = "It cannot be undone. If the Subscription approves by itself, the operator is then updated."
                finding = Finding(key_of(config_map), "The bundle could not be unpacked.", evidence, [], remedy)
                yield self.offer(snapshot, finding, changes, caution)
        if unexplained:
            yield Note(
                f"{listing(sorted(unexplained))} tells of a failed unpack, but no job has failed. OLM tries again."
            )


def _namespaces(snapshot: Snapshot) -> list[str]:
    named = {subscription["namespace"] for subscription in snapshot.items(SUBSCRIPTIONS)}
    # A tenant writes a Subscription's sourceNamespace, and it goes into a path.
    return sorted(filter(NAMESPACE_NAME.fullmatch, named))


def _failed(snapshot: Snapshot, namespace: str) -> dict[str, list[Json]]:
    """By bundle, where no attempt is running or has succeeded."""
    attempts: dict[str, list[Json]] = {}
    for job in snapshot.items(_jobs(namespace)):
        attempts.setdefault(job["bundle"], []).append(job)
    return {bundle: jobs for bundle, jobs in attempts.items() if all(job["failure"] for job in jobs)}


RULE = OlmBundleUnpack()
