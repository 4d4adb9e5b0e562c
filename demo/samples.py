"""The scene on OpenShift 4.2: an update that is stuck on the samples operator."""

import json

from lab import faults
from lab.standins import samples_operator

from .stage import Stage


def stuck_update(lab: Stage) -> None:
    faults.samples_on_4_2(lab.api)
    faults.update_samples(lab.api)

    def operator(version: str) -> None:
        status = lab.api.get(samples_operator.OPERATOR)["status"]
        conditions = " ".join(f"{condition['type']}={condition['status']}" for condition in status["conditions"])
        reported = status["versions"][0]["version"]
        lab.show("Updating to 4.3.18, openshift-samples reports", f"{reported} {conditions}", reported == version)

    print("The symptom:")
    operator("4.2.29")
    lab.play("assess", "blocked")
    lab.play("remediate", "ready")
    print("Afterwards:")
    operator("4.3.18")
    spec = lab.api.get(samples_operator.CONFIG)["spec"]
    lab.show("The new configuration", json.dumps(spec), faults.SAMPLES_SETTINGS.items() <= spec.items())
