"""The image registry's operator, which passes a setting on to the CronJob, and a pruner whose new jobs succeed."""

import contextlib

from .. import gates
from ..api import ApiError
from ..loop import Loop
from . import crds


class ImagePruner(Loop):
    def __init__(self, api):
        self._api = api
        super().__init__(self._step, 0.2)

    def _step(self):
        # A test may be replacing the objects.
        with self._api.informed(), contextlib.suppress(ApiError):
            self._reconcile()

    def _reconcile(self):
        is_lenient = self._api.get(f"{crds.PRUNERS}/cluster")["spec"]["ignoreInvalidImageReferences"]
        template = self._api.get(gates.CRON_JOB)["spec"]["jobTemplate"]
        container = template["spec"]["template"]["spec"]["containers"][0]
        if container.get("args") != (args := [f"--ignore-invalid-refs={is_lenient}".lower()]):
            container["args"] = args
            self._api.patch(gates.CRON_JOB, {"spec": {"jobTemplate": template}})
        for job in self._api.items(gates.PRUNER_JOBS):
            if "rerun" in job["metadata"]["name"] and not job["status"]:
                gates.end_job(self._api, f"{gates.PRUNER_JOBS}/{job['metadata']['name']}", succeeded=True)
