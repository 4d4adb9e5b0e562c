"""The samples operator's behaviour on s390x and ppc64le. Its Deployment says which release is running."""

from ..api import ApiError
from ..loop import Loop
from . import crds

CONFIG = f"{crds.SAMPLES_CONFIGS}/cluster"
OPERATOR = f"{crds.CLUSTER_OPERATORS}/openshift-samples"
NAMESPACE = "openshift-cluster-samples-operator"
DEPLOYMENTS = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments"
DEPLOYMENT = f"{DEPLOYMENTS}/cluster-samples-operator"
FINALIZER = "samples.operator.openshift.io/finalizer"
ARCHITECTURE = "lab.invalid/architecture"
FROZEN = "lab.invalid/frozen"
FIXED_IN = {(4, 3): 25, (4, 4): 8}


def deploy(api, release, architecture, available=True):
    labels = {"name": "cluster-samples-operator"}
    env = [{"name": "RELEASE_VERSION", "value": release}, {"name": "PLANTED", "value": "planted-environment-value"}]
    container = {"name": "cluster-samples-operator", "image": "lab.invalid/samples", "env": env}
    spec = {
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
    }
    api.namespace(NAMESPACE)
    api.delete(DEPLOYMENT)
    api.create(
        DEPLOYMENTS, {"metadata": {"name": labels["name"], "annotations": {ARCHITECTURE: architecture}}, "spec": spec}
    )
    up = int(available)
    status = {
        "observedGeneration": 1,
        "replicas": 1,
        "updatedReplicas": 1,
        "readyReplicas": up,
        "availableReplicas": up,
    }
    api.patch(f"{DEPLOYMENT}/status", {"status": status})


def reported_version(api):
    return api.get(OPERATOR)["status"]["versions"][0]["version"]


def operator_status(release):
    states = {"Available": "True", "Progressing": "False", "Degraded": "False"}
    conditions = [{"type": kind, "status": state, "reason": "NonX86Platform"} for kind, state in states.items()]
    return {"conditions": conditions, "versions": [{"name": "operator", "version": release}]}


class SamplesOperator(Loop):
    def __init__(self, api):
        self._api = api
        super().__init__(self._step, 0.3)

    def _step(self):
        """One step a pass, so a deleted Config is seen terminating, then absent, then new."""
        try:
            with self._api.informed():
                self._reconcile()
        except ApiError as error:
            if error.code not in (404, 409):
                raise

    def _reconcile(self):
        api = self._api
        deployment = api.get(DEPLOYMENT)
        if not deployment["status"].get("availableReplicas") or FROZEN in deployment["metadata"].get("labels", {}):
            return
        release = deployment["spec"]["template"]["spec"]["containers"][0]["env"][0]["value"]
        major, minor, patch = map(int, release.split("."))
        architecture = deployment["metadata"]["annotations"][ARCHITECTURE]
        needs_missing_content = architecture != "x86_64" and minor in (3, 4)
        config = api.find(CONFIG)
        if config is None:
            spec = {
                "architectures": [architecture],
                "managementState": "Removed" if needs_missing_content else "Managed",
            }
            crds.replace(api, crds.SAMPLES_CONFIGS, "cluster", {"finalizers": [FINALIZER]}, spec=spec)
        elif "deletionTimestamp" in config["metadata"]:
            api.patch(CONFIG, {"metadata": {"finalizers": None}})
        elif needs_missing_content and config["spec"].get("managementState") not in ("Removed", "Unmanaged"):
            if patch >= FIXED_IN[major, minor] and config["spec"].get("managementState") == "Managed":
                api.patch(CONFIG, {"spec": {"managementState": "Removed"}})
        elif reported_version(api) != release:
            api.patch(OPERATOR, {"status": operator_status(release)})
