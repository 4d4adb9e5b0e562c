"""The image pruner's last job failed, which degrades the image registry's operator."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...model.details import RunCronJob
from ..toolkit import (
    Change,
    Command,
    Finding,
    Fixable,
    Json,
    Log,
    Reads,
    Resource,
    Settling,
    Snapshot,
    Variable,
    by_name,
    edits,
    existence,
    seconds,
)
from ..views import PODS, Editable, editable_fields

NAMESPACE = "openshift-image-registry"
RERUN = "image-pruner-rerun-"
LENIENT = ("spec", "ignoreInvalidImageReferences")
FIRST_WITH_LENIENCY = (4, 6)
SUSPEND = ("spec", "suspend")
INVALID_REFERENCE = re.compile(r"invalid (\w+ )?reference", re.I)
TIMEOUT = Variable("image_pruner_timeout", seconds, 1800, "How long to wait for the pruner's Job", type="int")


def _job(item: Json) -> Editable:
    return Editable(**editable_fields(item))


def _pruner(item: Json) -> Editable:
    return Editable(**editable_fields(item, LENIENT, SUSPEND))


def _has_invalid_references(log: str, _: str) -> bool:
    return bool(INVALID_REFERENCE.search(log))


PRUNER = Resource(
    "imagepruners",
    ("/apis/imageregistry.operator.openshift.io/v1/imagepruners",),
    "cluster",
    optional=True,
    keep=_pruner,
)
JOBS = Resource("the image registry's jobs", (f"/apis/batch/v1/namespaces/{NAMESPACE}/jobs",), keep=_job)
CRON_JOB = Resource(
    "the pruner's cronjob",
    tuple(f"/apis/batch/{version}/namespaces/{NAMESPACE}/cronjobs" for version in ("v1", "v1beta1")),
    "image-pruner",
    optional=True,
    keep=existence,
)
REGISTRY_PODS = PODS.only_in([NAMESPACE]).in_full()


class ImagePruner(Fixable):
    id = role = "image_pruner"
    source = (
        "https://github.com/openshift/cluster-image-registry-operator/blob/main/pkg/operator/controllerimagepruner.go"
    )
    effect = "stalls_update"
    impact = (
        "The image registry operator stays degraded until a later pruner job succeeds, and the update waits for that "
        "operator."
    )
    fix = (
        "Runs the pruner again, and skips invalid image references if they stopped it. "
        "Pruned images cannot be brought back."
    )
    rescues = True
    since = (4, 4)
    options = {**Fixable.options, **by_name(TIMEOUT)}
    settling = Settling(TIMEOUT.name, (JOBS,))
    resources = (PRUNER, JOBS, CRON_JOB)
    also_reads = (f"list:pods@{NAMESPACE}", f"get:pods/log@{NAMESPACE}")
    writes = (
        "patch:imagepruners.imageregistry.operator.openshift.io=cluster",
        f"get+create+delete:jobs.batch@{NAMESPACE}",
    )

    def reads(self, snapshot: Snapshot) -> Reads:
        yield PRUNER
        if snapshot.one(PRUNER):
            yield JOBS
            if failed := _failed(snapshot):
                yield from (CRON_JOB, REGISTRY_PODS)
                yield from _logs(snapshot, failed[0])

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (pruner := snapshot.one(PRUNER)) or not (failed := _failed(snapshot)):
            return
        last, newest = failed[0], _newest_first(snapshot)[0]
        evidence = [f"Job {last.name}: {line}" for line in last.condition("Failed").as_evidence()]
        finding = Finding(object="cluster", summary="The image pruner's last job failed.", evidence=evidence)
        is_invalid = any(not snapshot.failure(log) and snapshot.one(log) for log in _logs(snapshot, last))
        has_the_setting = snapshot.upgrade.version.release >= FIRST_WITH_LENIENCY
        needs_leniency = is_invalid and has_the_setting and not pruner.value(LENIENT)
        if newest is not last:
            yield replace(
                finding,
                summary=f"{finding.summary} A newer job, {newest.name}, is running.",
                remedy=f"Wait for the job {newest.name} to finish, then assess again.",
            )
        elif pruner.value(SUSPEND):
            # Someone has turned pruning off, so no job will ever take the failed one's place.
            changes = [
                edits.delete("fix", f"Delete the failed Job {job.name}", snapshot, JOBS, job.editable) for job in failed
            ]
            yield self.offer(snapshot, finding, changes, "The jobs and their logs are deleted, which cannot be undone.")
        elif snapshot.one(CRON_JOB) is None or (last.name.startswith(RERUN) and not needs_leniency):
            remedy = (
                "Running the pruner again would not help. Repair the registry if the job cannot reach it. Or set "
                "spec.suspend in imagepruner/cluster and delete the failed jobs, which lets the update go on."
            )
            look = Command.oc("To see why the job failed, run", "logs", f"job/{last.name}", "-n", NAMESPACE)
            yield replace(finding, remedy=remedy, commands=[look])
        else:
            caution = "The pruner deletes images now, as its next scheduled run would. That cannot be undone."
            yield self.offer(snapshot, finding, _rerun(snapshot, pruner, last, needs_leniency), caution)


def _newest_first(snapshot: Snapshot) -> list[Editable]:
    """The operator goes by every job in its namespace. Within one second a rerun is the later."""
    return sorted(
        snapshot.items(JOBS),
        key=lambda job: (job.created, job.name.startswith(RERUN), job.name),
        reverse=True,
    )


def _failed(snapshot: Snapshot) -> list[Editable]:
    """The jobs that have failed since the last that succeeded, newest first."""
    failed = []
    for job in _newest_first(snapshot):
        if job.condition("Complete").is_true:
            break
        failed += [job] if job.condition("Failed").is_true else []
    return failed


def _logs(snapshot: Snapshot, job: Editable) -> list[Log[bool]]:
    pods = [pod for pod in snapshot.items(REGISTRY_PODS) if pod.labels.get("job-name") == job.name]
    return [
        pod.log(c.name, False, _has_invalid_references) for pod in pods[-1:] for c in pod.containers if not c.is_init
    ]


def _rerun(snapshot: Snapshot, pruner: Editable, failed: Editable, leniently: bool) -> list[Change]:
    # Named after the failure, so that a run that is repeated starts no second job.
    name = RERUN + failed.uid[:8]
    awaited = "--ignore-invalid-refs=true" if leniently or pruner.value(LENIENT) else ""
    details = RunCronJob(list(JOBS.collections), name, f"{snapshot.collection(CRON_JOB)}/{CRON_JOB.name}", awaited)
    description = "Set ignoreInvalidImageReferences, since the job's log shows invalid references"
    first = (
        [edits.set_fields("fix", description, snapshot, PRUNER, pruner.editable, {LENIENT: True})] if leniently else []
    )
    return [*first, Change("fix", f"Run the pruner once, as Job {name}", details)]


RULE = ImagePruner()
