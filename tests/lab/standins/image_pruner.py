"""The image registry's operator, which passes a setting on to the CronJob, and a pruner whose new jobs succeed."""

import contextlib
import threading

from .. import gates
from ..api import ApiError
from . import crds


class ImagePruner:
    def __init__(self, api):
        self._api, self._stopped = api, threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        while not self._stopped.wait(0.2):
            # A test may be replacing the objects.
            with contextlib.suppress(ApiError):
                self._reconcile()

    def _reconcile(self):
        is_lenient = self._api.get(f"{crds.PRUNERS}/cluster")["spec"]["ignoreInvalidImageReferences"]
        template = self._api.get(gates.CRON_JOB)["spec"]["jobTemplate"]
        template["spec"]["template"]["spec"]["containers"][0]["args"] = [f"--ignore-invalid-refs={is_lenient}".lower()]
        self._api.patch(gates.CRON_JOB, {"spec": {"jobTemplate": template}})
        for job in self._api.items(gates.PRUNER_JOBS):
            if "rerun" in job["metadata"]["name"] and not job["status"]:
                gates.end_job(self._api, f"{gates.PRUNER_JOBS}/{job['metadata']['name']}", succeeded=True)

    def stop(self):
        self._stopped.set()
        self._thread.join()
