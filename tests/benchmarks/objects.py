"""The objects of the benchmark's cluster, each about as large as a real one."""

from lab.gates import LONG_AGO, condition

IMAGE = f"lab.invalid/app@sha256:{'0' * 64}"
OPERATORS = ("logging", "gitops", "pipelines")


def template(app):
    probe = {"httpGet": {"path": "/healthz", "port": 8080}}
    container = {
        "name": "app",
        "image": IMAGE,
        "env": [{"name": f"SETTING_{number}", "value": "a value of ordinary length"} for number in range(8)],
        "ports": [{"containerPort": 8080}],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
        "readinessProbe": probe,
        "livenessProbe": probe,
        "volumeMounts": [{"name": "config", "mountPath": "/etc/app"}, {"name": "scratch", "mountPath": "/tmp"}],
    }
    volumes = [{"name": "config", "configMap": {"name": "app"}}, {"name": "scratch", "emptyDir": {}}]
    return {"metadata": {"labels": {"app": app}}, "spec": {"containers": [container], "volumes": volumes}}


def workload(app, owner=None, **spec):
    metadata = {"name": f"{app}-5d8f7c" if owner else app, **owned_by(owner)}
    return {
        "metadata": metadata,
        "spec": {"selector": {"matchLabels": {"app": app}}, "template": template(app), **spec},
    }


def owned_by(owner):
    if not owner:
        return {}
    identity = {key: owner["metadata"][key] for key in ("name", "uid")}
    return {"ownerReferences": [{"apiVersion": "apps/v1", "kind": owner["kind"], **identity, "controller": True}]}


def pod(name, node, owner):
    made = template(owner["spec"]["selector"]["matchLabels"]["app"] if owner else "web")
    made["metadata"] |= {"name": name, "annotations": {"openshift.io/scc": "restricted-v2"}, **owned_by(owner)}
    made["spec"]["nodeName"] = node
    return made


def running():
    kinds = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    container = {"name": "app", "ready": True, "restartCount": 0, "image": IMAGE, "imageID": IMAGE}
    container |= {"containerID": f"cri-o://{'0' * 64}", "state": {"running": {"startedAt": LONG_AGO}}}
    conditions = [{"type": kind, "status": "True", "lastTransitionTime": LONG_AGO} for kind in kinds]
    return {"status": {"phase": "Running", "conditions": conditions, "containerStatuses": [container]}}


def service_version(operator, is_copy):
    """OLM copies an operator's into every namespace that it watches."""
    owned = [{"name": f"kind{n}s.lab.invalid", "kind": f"Kind{n}", "description": "words " * 60} for n in range(30)]
    labels = {"olm.copiedFrom": "openshift-operators"} if is_copy else {}
    return {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "ClusterServiceVersion",
        "metadata": {"name": f"{operator}.v1.0.0", "labels": labels},
        "spec": {"version": "1.0.0", "description": "words " * 1000, "customresourcedefinitions": {"owned": owned}},
        "status": {"phase": "Succeeded", "reason": "Copied" if is_copy else "InstallSucceeded"},
    }


def operator_status(version):
    states = {"Available": True, "Degraded": False, "Progressing": False, "Upgradeable": True}
    return {
        "conditions": [condition(kind, state) for kind, state in states.items()],
        "versions": [{"name": "operator", "version": version}],
    }


def machine_config(files):
    contents = {"source": "data:," + "setting%3Dvalue%0A" * 200}
    listed = [{"path": f"/etc/lab/{number}.conf", "mode": 420, "contents": contents} for number in range(files)]
    return {"config": {"ignition": {"version": "3.4.0"}, "storage": {"files": listed}}}
