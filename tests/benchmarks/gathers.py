"""Gathers that are large in the ways that real ones are, laid out as `oc adm inspect` does. Run by `make bench`."""

import json
import tempfile
from pathlib import Path

import yaml

from lab import playbooks
from lab.gates import LONG_AGO
from lab.rollout.layout import Node, Pool

from . import objects
from .measuring import once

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
    put("cluster-scoped-resources/core/nodes.yaml", _listed(*(Node(f"worker-{n}").body() for n in range(3))))
    pool = {"metadata": {"name": "worker"}, **Pool().fields(3)}
    put("cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools.yaml", _listed(pool))
    put("cluster-scoped-resources/admissionregistration.k8s.io/validatingwebhookconfigurations.yaml", _listed())
    for name in ("kube-public", "kube-node-lease", *(f"team-{number}" for number in range(namespaces))):
        put(f"namespaces/{name}/{name}.yaml", f"metadata:\n  name: {name}\n")
        for path, text in files.items():
            put(f"namespaces/{name}/{path}", text.replace(MARK, name) if name.startswith("team") else _listed())
    return directory


def of_many_namespaces(directory):
    return _write(directory, NAMESPACES, _files_of_a_tenant())


def with_copied_csvs(directory):
    copies = (_stored(objects.service_version(operator, is_copy=True)) for operator in objects.OPERATORS)
    files = {f"operators.coreos.com/clusterserviceversions/{c['metadata']['name']}.yaml": _text(c) for c in copies}
    return _write(directory, WITH_COPIES, files)


def with_blocking_budgets(directory, count):
    spec = {"minAvailable": 3, "selector": {"matchLabels": {"app": "web"}}}
    status = {"currentHealthy": 3, "desiredHealthy": 3, "expectedPods": 3, "disruptionsAllowed": 0}
    budget = _stored({"metadata": {"name": "web"}, "spec": spec, "status": status})
    return _write(directory, count, _files_of_a_tenant() | {"policy/poddisruptionbudgets.yaml": _listed(budget)})


def assessed(gather, *options, **variables):
    settings = {"remediation_must_gather": gather, "remediation_fail_on_blockers": "false", **variables}
    (directory := gather.with_suffix(".run")).mkdir()
    cost = once(playbooks.command("assess", directory, *options, **settings))
    size = sum(file.stat().st_size for file in directory.glob("upgrade-report/report.*")) / 1e6
    return f"{cost}, {cost.cpu_seconds:.1f} CPU seconds, {size:.1f} MB of reports", playbooks.report_in(directory)


def main():
    with tempfile.TemporaryDirectory(prefix="ocp-upgrade-bench-") as name:
        root = Path(name)
        print(f"| {NAMESPACES} namespaces |", assessed(of_many_namespaces(root / "many"))[0], "|")
        print(f"| Copied CSVs in {WITH_COPIES} |", assessed(with_copied_csvs(root / "copies"))[0], "|")
        for count in (300, 3000):
            approved = [f"pdb_blocks_drain:team-{number}/web" for number in range(0, count, 2)]
            (root / "approved.json").write_text(json.dumps({"remediation_approve": approved}))
            gather = with_blocking_budgets(root / f"budgets-{count}", count)
            cost, report = assessed(gather, "-e", f"@{root}/approved.json", remediation_only="pdb_blocks_drain")
            fixes = [finding["changes"][0]["status"] for finding in report["clusters"][0]["findings"]]
            assert (fixes.count("planned"), fixes.count("proposed")) == (count // 2, count // 2)
            print(f"| {count} findings, half of them approved by name | {cost} |")


if __name__ == "__main__":
    main()
