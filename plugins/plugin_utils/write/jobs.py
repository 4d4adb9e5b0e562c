"""Running a CronJob once. Its template is read here, so that its environment never travels with a finding."""

import json
import time
from collections.abc import Callable
from functools import partial

from ..base.errors import RemediationError
from ..base.objects import Json, annotations_of, dig, labels_of
from .api_objects import Target

OPERATOR_SECONDS = 60


def run_once(target: Target) -> None:
    def plan(job: Json | None) -> Callable[[], object] | None:
        return None if job else partial(target.api.create, target.collection, _job(target))

    target.converge(plan)


def _job(target: Target) -> Json:
    """`awaited` is an argument that the CronJob's operator is about to put in."""
    path, awaited = target.details["cron_job"], target.details["awaited"]
    deadline = time.monotonic() + OPERATOR_SECONDS
    while awaited not in json.dumps(template := dig(target.api.get(path), "spec", "jobTemplate")):
        if time.monotonic() > deadline:
            raise RemediationError(f"its operator did not give the CronJob {awaited} within {OPERATOR_SECONDS} s")
        target.lease.release()
        time.sleep(1)
    annotations = {**annotations_of(template), "cronjob.kubernetes.io/instantiate": "manual"}
    metadata = {"name": target.name, "labels": labels_of(template), "annotations": annotations}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template["spec"]}
