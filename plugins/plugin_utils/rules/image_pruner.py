"""The image pruner's last job failed, which degrades the image registry's operator."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from ..analysis import ownership
from ..analysis.rule_bases import Fixable
from ..base import conditions
from ..base.objects import Json, dig, name_of
from ..model import edits
from ..model.findings import Change, Finding
from ..model.rule import Option
from ..model.snapshot import Log, Read, Resource, Snapshot
from ..model.variables import seconds

NAMESPACE = "openshift-image-registry"
RERUN = "image-pruner-rerun-"
LENIENT = ("spec", "ignoreInvalidImageReferences")
INVALID_REFERENCE = re.compile(r"invalid (\w+ )?reference", re.I)


def _job(item: Json) -> Json:
    metadata = {key: item["metadata"].get(key) for key in ("name", "uid", "creationTimestamp")}
    return {"metadata": metadata, "status": {"conditions": dig(item, "status", "conditions")}}


PRUNER = Resource(
    "imagepruners",
    ("/apis/imageregistry.operator.openshift.io/v1/imagepruners",),
    "cluster",
    optional=True,
    keep=ownership.marked,
)
JOBS = Resource("the image registry's jobs", (f"/apis/batch/v1/namespaces/{NAMESPACE}/jobs",), keep=_job)
CRON_JOB = Resource(
    "the pruner's cronjob",
    tuple(f"/apis/batch/{version}/namespaces/{NAMESPACE}/cronjobs" for version in ("v1", "v1beta1")),
    "image-pruner",
    optional=True,
    keep=lambda _: {},
)


class ImagePruner(Fixable):
    id = "image_pruner"
    source = (
        "https://github.com/openshift/cluster-image-registry-operator/blob/main/pkg/operator/controllerimagepruner.go"
    )
    effect = "stalls_update"
    impact = "The operator stays degraded until a later job succeeds, and the update waits for it."
    fix = "Runs the pruner again, past invalid references if they stopped it. What it prunes cannot be brought back."
    rescues = True
    since = (4, 4)
    options = {**Fixable.options, "image_pruner_timeout": Option(seconds, 1800)}
    resources = (PRUNER, JOBS, CRON_JOB)
    also_reads = (f"list:pods@{NAMESPACE}", f"get:pods/log@{NAMESPACE}")
    writes = (
        "patch:imagepruners.imageregistry.operator.openshift.io=cluster",
        f"get+create+delete:jobs.batch@{NAMESPACE}",
    )

    def reads(self, snapshot: Snapshot) -> Iterator[Read]:
        yield PRUNER
        if snapshot.one(PRUNER):
            yield JOBS
            if failed := _failed(snapshot):
                yield from (CRON_JOB, _pods(failed[0]))
                yield from _logs(snapshot, failed[0])

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (pruner := snapshot.one(PRUNER)) or not (failed := _failed(snapshot)):
            return
        last, newest = failed[0], _newest_first(snapshot)[0]
        evidence = [f"Job {name_of(last)}: {line}" for line in conditions.told(conditions.condition(last, "Failed"))]
        finding = Finding("cluster", "The image pruner's last job failed.", evidence)
        is_invalid = any(not snapshot.failure(log) and snapshot.items(log) for log in _logs(snapshot, last))
        needs_leniency = is_invalid and not dig(pruner, *LENIENT)
        look = shlex.join(["oc", "logs", f"job/{name_of(last)}", "-n", NAMESPACE])
        if newest is not last:
            yield replace(finding, summary=f"{finding.summary} {name_of(newest)} is running.", remedy="Wait for it.")
        elif dig(pruner, "spec", "suspend"):
            # Someone has turned pruning off, so no job will ever take the failed one's place.
            changes = [
                edits.delete("fix", f"Delete the failed Job {name_of(job)}", snapshot, JOBS, job) for job in failed
            ]
            yield self.offer(snapshot, finding, changes, "The jobs and their logs go, which cannot be undone.")
        elif snapshot.one(CRON_JOB) is None or (name_of(last).startswith(RERUN) and not needs_leniency):
            remedy = f"Another run would not help. Check that the registry is reachable, and read: {look}"
            yield replace(finding, remedy=remedy)
        elif needs_leniency and pruner["rewriter"]:
            yield replace(finding, remedy=ownership.at_the_source(pruner, {LENIENT: True}))
        else:
            caution = "It prunes images now, as its next scheduled run would. That cannot be undone."
            yield self.offer(snapshot, finding, _rerun(snapshot, pruner, last, needs_leniency), caution)


def _newest_first(snapshot: Snapshot) -> list[Json]:
    """The operator goes by every job in its namespace. Within one second a rerun is the later."""
    return sorted(
        snapshot.items(JOBS),
        key=lambda job: (job["metadata"]["creationTimestamp"], name_of(job).startswith(RERUN), name_of(job)),
        reverse=True,
    )


def _failed(snapshot: Snapshot) -> list[Json]:
    """The jobs that have failed since the last that succeeded, newest first."""
    failed = []
    for job in _newest_first(snapshot):
        if conditions.is_true(job, "Complete"):
            break
        failed += [job] if conditions.is_true(job, "Failed") else []
    return failed


def _pods(job: Json) -> Resource:
    return Resource(
        f"the pods of {name_of(job)}",
        (f"/api/v1/namespaces/{NAMESPACE}/pods",),
        selector=f"job-name={name_of(job)}",
        keep=lambda pod: {"name": name_of(pod), "container": pod["spec"]["containers"][0]["name"]},
    )


def _logs(snapshot: Snapshot, job: Json) -> list[Log]:
    def keep(text: str) -> list[Json]:
        return [{}] if INVALID_REFERENCE.search(text) else []

    return [Log(NAMESPACE, pod["name"], pod["container"], False, keep) for pod in snapshot.items(_pods(job))[-1:]]


def _rerun(snapshot: Snapshot, pruner: Json, failed: Json, leniently: bool) -> list[Change]:
    # Named after the failure, so that a run that is repeated starts no second job.
    name = RERUN + failed["metadata"]["uid"][:8]
    details = {
        "collections": list(JOBS.collections),
        "name": name,
        "cron_job": f"{snapshot.collection(CRON_JOB)}/{CRON_JOB.name}",
        "awaited": "--ignore-invalid-refs=true" if leniently or dig(pruner, *LENIENT) else "",
    }
    description = "Set ignoreInvalidImageReferences, since the job's log shows invalid references"
    first = [edits.set_fields("fix", description, snapshot, PRUNER, pruner, {LENIENT: True})] if leniently else []
    return [*first, Change("fix", "run_cron_job", f"Run the pruner once, as Job {name}", details)]


RULE = ImagePruner()
