"""What a release left behind, kept as files: plans, reports, undo records and the objects that they are about.

python -m lab.stored CHECKOUT DIRECTORY runs the release in CHECKOUT on the lab, and writes them to DIRECTORY.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from . import clusters, drains, faults, gates, playbooks
from .control_plane import RBAC
from .processes import wait_for
from .standins import crds, samples_operator

CONFIG_MAPS = faults.RECORDS.partition("?")[0]
BUDGET = f"{drains.BUDGETS}/db"
ADDED = [
    f"{RBAC}/{kind}/ocp-upgrade:serviceaccount:ocm:assisted-service" for kind in ("clusterroles", "clusterrolebindings")
]
APPROVED = (
    "pdb_blocks_drain:shop/db,webhook_unreachable:policy,cloud_credentials:cluster,cluster_version_overrides:version"
)


def load(plane, file):
    """With their UIDs and times, so that the plan and the records need no edit."""
    objects = json.loads(Path(file).read_text())
    for path, item in objects.items():
        if namespace := item["metadata"].get("namespace"):
            plane.api.namespace(namespace)
        plane.storage.put(path, item)
    return objects


def surroundings_on_4(plane):
    """What the findings need, and no plan or record identifies."""
    drains.start_controller(plane)
    drains.workload(plane.api)
    drains.live_service(plane.api, "alive")
    faults.acm_hub(plane.api, labels={"app.kubernetes.io/managed-by": "Helm"})


class _Recorder:
    def __init__(self, plane, checkout, target):
        self.plane, self._target = plane, target
        self._home = plane.directory.parent
        link = self._home / "ansible_collections" / "ocp_upgrade" / "remediation"
        link.parent.mkdir(parents=True)
        link.symlink_to(checkout)
        shutil.copy(plane.kubeconfig, self._home / "kubeconfig")

    def play(self, playbook, **variables):
        found_here = {"ANSIBLE_COLLECTIONS_PATH": str(self._home)}
        return playbooks.run(
            playbook, self._home, environment=found_here, remediation_kubeconfig="kubeconfig", **variables
        )

    def keep_file(self, name, source):
        (self._target / name).write_text((self._home / source).read_text().replace(f"{self._home}/", ""))

    def keep_objects(self, name, paths):
        api = self.plane.api
        records = [f"{CONFIG_MAPS}/{record['metadata']['name']}" for record in faults.records(api)]
        objects = {path: api.get(path) for path in (*paths, *records)}
        for item in objects.values():
            del item["metadata"]["resourceVersion"]
        (self._target / name).write_text(json.dumps(objects, indent=1) + "\n")


def _on_4(recorder):
    api, paths = recorder.plane.api, [BUDGET, drains.POLICY, gates.CREDENTIALS, gates.VERSION]
    surroundings_on_4(recorder.plane)
    drains.budget(api, minAvailable=1)
    for plant in (drains.dead_webhook, gates.manual_credentials, gates.overrides):
        plant(api)
    recorder.keep_objects("4.21-assessed.json", paths)
    plan = recorder.play("assess", remediation_approve=APPROVED).report["plan"]["path"]
    recorder.keep_file("report.json", "upgrade-report/report.json")
    recorder.keep_file("plan.json", plan)
    assert recorder.play("remediate", remediation_plan=plan).code == 0
    recorder.keep_objects("4.21-remediated.json", [*paths, *ADDED])


def _on_3(recorder):
    faults.mutating_scc(recorder.plane.api)
    assert recorder.play("remediate").code == 0
    sccs = [f"{crds.SCCS}/{scc['metadata']['name']}" for scc in recorder.plane.api.items(crds.SCCS)]
    recorder.keep_objects("3.6-migrated.json", sccs)


def _on_4_2(recorder):
    api = recorder.plane.api
    faults.samples_on_4_2(api)
    faults.update_samples(api)
    api.patch(samples_operator.DEPLOYMENT, {"metadata": {"labels": {samples_operator.FROZEN: "yes"}}})
    recorder.play("remediate", samples_operator_timeout="2")
    wait_for(lambda: "deletionTimestamp" in api.get(samples_operator.CONFIG)["metadata"], "the deletion")
    paths = [samples_operator.DEPLOYMENT, samples_operator.CONFIG, samples_operator.OPERATOR, gates.VERSION]
    recorder.keep_objects("4.2-interrupted.json", paths)


def main(checkout, target):
    for release, record in (("4.21", _on_4), ("3.6", _on_3), ("4.2", _on_4_2)):
        with tempfile.TemporaryDirectory() as home:
            plane = clusters.start(release, Path(home) / "lab")
            try:
                record(_Recorder(plane, Path(checkout).absolute(), Path(target)))
            finally:
                plane.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
