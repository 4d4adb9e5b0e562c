"""Gathers that are large in the two ways that real ones are, laid out as `oc adm inspect` does."""

import json

import yaml

from lab.gates import LONG_AGO

from . import objects

NAMESPACES, WITH_COPIES = 3000, 1000
MARK = "team-N"


def _text(document):
    """Through JSON, so that YAML makes no alias of a part that occurs twice."""
    return "---\n" + yaml.safe_dump(json.loads(json.dumps(document)), width=10**6)


def _listed(*items):
    return _text({"apiVersion": "v1", "items": list(items), "kind": "List"})


def _stored(item, name=None):
    """With the managedFields that oc keeps in a gather, which are half of a pod."""

    def fields(value):
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return {f'k:{{"name":"{number}"}}': fields(entry) for number, entry in enumerate(value)}
        return {f"f:{key}": fields(part) for key, part in value.items()} if isinstance(value, dict) else {}

    entry = {"apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": fields(item), "manager": "lab", "time": LONG_AGO}
    metadata = {**item["metadata"], "namespace": MARK, "uid": f"{MARK}-{name}", "managedFields": [entry]}
    return {"apiVersion": "v1", **item, "metadata": metadata}


def _files_of_a_tenant():
    deployment = _stored({"kind": "Deployment", **objects.workload("web", replicas=3)}, "d")
    replicas = _stored({"kind": "ReplicaSet", **objects.workload("web", deployment, replicas=3)}, "r")
    pods = [objects.pod(f"web-5d8f7c-{n}", f"worker-{n}", replicas) | objects.running() for n in range(3)]
    settings = {"metadata": {"name": "app"}, "data": {"ca.crt": "line\n" * 400}}
    return {
        "core/pods.yaml": _listed(*(_stored(pod, number) for number, pod in enumerate(pods))),
        "core/configmaps.yaml": _listed(_stored(settings)),
        "apps/deployments.yaml": _listed(deployment),
        "apps/replicasets.yaml": _listed(replicas),
        **dict.fromkeys(("apps/daemonsets.yaml", "apps/statefulsets.yaml", "core/services.yaml"), _listed()),
        "policy/poddisruptionbudgets.yaml": _listed(),
    }


def _write(directory, namespaces, files):
    def put(name, text):
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)

    status = {"desired": {"version": "4.21.3"}, "history": [{"state": "Completed", "version": "4.21.3"}]}
    version = {"metadata": {"name": "version"}, "spec": {"clusterID": "lab"}, "status": status}
    put("cluster-scoped-resources/config.openshift.io/clusterversions.yaml", _listed(version))
    for name in ("kube-public", "kube-node-lease", *(f"team-{number}" for number in range(namespaces))):
        put(f"namespaces/{name}/{name}.yaml", f"metadata:\n  name: {name}\n")
        for path, text in files.items():
            put(f"namespaces/{name}/{path}", text.replace(MARK, name))
    return directory


def of_many_namespaces(directory):
    return _write(directory, NAMESPACES, _files_of_a_tenant())


def with_copied_csvs(directory):
    copies = (_stored(objects.service_version(operator, is_copy=True)) for operator in objects.OPERATORS)
    files = {f"operators.coreos.com/clusterserviceversions/{c['metadata']['name']}.yaml": _text(c) for c in copies}
    return _write(directory, WITH_COPIES, files)
