"""Running a CronJob once. Its template is read here, so that its environment never travels with a finding."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from ...base.errors import RemediationError
from ...base.objects import Json, annotations_of, labels_of, name_of
from ...model.details import RunCronJob
from ..object_handler import ObjectHandler

OPERATOR_SECONDS = 60


class RunningCronJob(ObjectHandler[RunCronJob], of=RunCronJob):
    def make(self) -> None:
        self.converge(lambda job: None if job else partial(self.api.create, self.collection, self._job()))

    def _job(self) -> Json:
        awaited, cron_job = self.details.awaited, dict[str, Any]()

        def lack() -> str:
            cron_job.update(self.api.get(self.details.cron_job))
            return "" if awaited in json.dumps(cron_job["spec"]) else f"The CronJob does not have {awaited} yet."

        if self.wait(lack, OPERATOR_SECONDS):
            raise RemediationError(f"its operator did not give the CronJob {awaited} within {OPERATOR_SECONDS} s")
        template = cron_job["spec"]["jobTemplate"]
        annotations = {**annotations_of(template), "cronjob.kubernetes.io/instantiate": "manual"}
        # The CronJob's history limits then remove the Job. blockOwnerDeletion would need another permission.
        identity = {"name": name_of(cron_job), "uid": cron_job["metadata"]["uid"]}
        owners = [{"apiVersion": cron_job["apiVersion"], "kind": "CronJob", **identity, "controller": True}]
        metadata = {
            "name": self.name,
            "labels": labels_of(template),
            "annotations": annotations,
            "ownerReferences": owners,
        }
        return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template["spec"]}
