"""What assessing a gather costs: a real one, and generated ones that are laid out as `oc adm inspect` does."""

import json
import os
from pathlib import Path

import yaml

from lab import playbooks
from lab.gates import LONG_AGO
from lab.rollout.layout import Node, Pool

from . import objects
from .measuring import Row, assess, empty_playbook, in_turns, once, ratio

REAL, REAL_TARGET = "BENCH_MUST_GATHER", 4.3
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
    put("cluster-scoped-resources/core/nodes.yaml", _listed(*(Node(f"worker-{n}").body() for n in range(3))))
    pool = {"metadata": {"name": "worker"}, **Pool().fields(3)}
    put("cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools.yaml", _listed(pool))
    put("cluster-scoped-resources/admissionregistration.k8s.io/validatingwebhookconfigurations.yaml", _listed())
    for name in ("kube-public", "kube-node-lease", *(f"team-{number}" for number in range(namespaces))):
        put(f"namespaces/{name}/{name}.yaml", f"metadata:\n  name: {name}\n")
        for path, text in files.items():
            put(f"namespaces/{name}/{path}", text.replace(MARK, name) if name.startswith("team") else _listed())
    return directory


def _with_blocking_budgets(directory, count):
    spec = {"minAvailable": 3, "selector": {"matchLabels": {"app": "web"}}}
    status = {"currentHealthy": 3, "desiredHealthy": 3, "expectedPods": 3, "disruptionsAllowed": 0}
    budget = _stored({"metadata": {"name": "web"}, "spec": spec, "status": status})
    return _write(directory, count, _files_of_a_tenant() | {"policy/poddisruptionbudgets.yaml": _listed(budget)})


def _seconds_for_budgets(directory, count):
    approved = [f"pdb_blocks_drain:team-{number}/web" for number in range(0, count, 2)]
    (variables := directory / "approved.json").write_text(json.dumps({"remediation_approve": approved}))
    gather = _with_blocking_budgets(directory / f"budgets-{count}", count)
    command = assess(
        directory, "-e", f"@{variables}", remediation_must_gather=gather, remediation_only="pdb_blocks_drain"
    )
    seconds = once(command).seconds
    findings = playbooks.report_in(command["cwd"])["clusters"][0]["findings"]
    fixes = [finding["changes"][0]["status"] for finding in findings]
    assert (fixes.count("planned"), fixes.count("proposed")) == (count // 2, count // 2)
    return seconds


def real(directory):
    name = "`assess` of a real must-gather of OpenShift 4.18, against an empty playbook"
    if not (path := os.environ.get(REAL)):
        return Row(name, None, REAL_TARGET, f"`{REAL}` names no must-gather")
    command = assess(directory, remediation_must_gather=Path(path).absolute(), remediation_target_version="4.19")
    empty, offline = in_turns(3, empty_playbook(directory), command)
    (cluster,) = playbooks.report_in(command["cwd"])["clusters"]
    assert not cluster["errors"], cluster["errors"]
    return ratio(name, offline.seconds, empty.seconds, REAL_TARGET)


def rows(directory):
    yield real(directory)
    few, many = (_seconds_for_budgets(directory, count) for count in (100, 1000))
    yield ratio("A gather with 1,000 blocking budgets, half of them approved, against 100", many, few, 10)
