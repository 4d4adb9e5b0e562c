"""What a release left behind, kept as files: plans, reports, undo records and the objects that they are about.

python -m lab.stored CHECKOUT DIRECTORY runs the release in CHECKOUT on the lab, and writes them to DIRECTORY.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from . import binaries, clusters, drains, faults, gates, playbooks
from .control_plane import RBAC
from .fault_proxy import FaultProxy, hang_up
from .processes import wait_for
from .standins import crds, samples_operator
from .updating.cluster import EVEN, ODD, UpdatingCluster

CONFIG_MAPS = faults.RECORDS.partition("?")[0]
BUDGET = f"{drains.BUDGETS}/db"
ADDED = [
    f"{RBAC}/{kind}/ocp-upgrade:serviceaccount:ocm:assisted-service" for kind in ("clusterroles", "clusterrolebindings")
]
APPROVED = (
    "pdb_blocks_drain:shop/db,webhook_unreachable:policy,cloud_credentials:cluster,cluster_version_overrides:version"
)

EXPORTER = "/apis/apps/v1/namespaces/acme/deployments/exporter"
OWN_RULES = """\
- id: acme_exporter
  api_version: apps/v1
  resource: deployments
  namespace: acme
  name: exporter
  when: item.spec.replicas > 0
  effect: stalls_update
  summary: It has {{ item.spec.replicas }} replicas.
  fix: {set: {spec: {replicas: 0}}, temporary: true}
"""
WAIVERS = "- {rule: pdb_blocks_drain, object: shop/*, reason: It is deleted first, expiry: 2099-01-01, owner: shop}\n"
OWN_FILES = {"remediation_rules": "acme.yml", "remediation_waivers": "waivers.yml"}
UPDATE = {
    "remediation_route": f"{ODD},{EVEN}",
    "remediation_control_plane_only": "true",
    "remediation_resume_pools": "worker",
    "remediation_approve": "pdb_blocks_drain:shop/db,machine_health_check:*",
    "remediation_backup_command": "/bin/true",
}
UPDATED = [f"{crds.POOLS}/worker", gates.HEALTH_CHECK, gates.VERSION]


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
        self._home, self._checkout = plane.directory.parent, checkout
        link = self._home / "ansible_collections" / "ocp_upgrade" / "remediation"
        link.parent.mkdir(parents=True)
        link.symlink_to(checkout)
        shutil.copy(plane.kubeconfig, self._home / "kubeconfig")

    def play(self, playbook, **variables):
        found_here = {"ANSIBLE_COLLECTIONS_PATH": str(self._home)}
        return playbooks.run(
            playbook, self._home, environment=found_here, remediation_kubeconfig="kubeconfig", **variables
        )

    def kill_after(self, is_last, playbook, **variables):
        """`is_last` is asked after each request that writes."""

        def fault(method, _, forward):
            if method == "PATCH":
                reply = forward()
                return (run.kill() or hang_up()) if is_last() else reply
            return None

        proxy = self.plane.own(FaultProxy(self.plane, self._home / "proxied"))
        proxy.inject(fault)
        settings = {"environment": {"ANSIBLE_COLLECTIONS_PATH": str(self._home)}, "remediation_kubeconfig": "proxied"}
        with subprocess.Popen(**playbooks.command(playbook, self._home, **settings, **variables)) as run:
            assert run.wait(600) < 0

    def give_file(self, name, text):
        for directory in (self._home, self._target):
            (directory / name).write_text(text)

    def keep_folder(self, name):
        for file in (path for path in (self._home / name).rglob("*.json") if path.name != "report.schema.json"):
            (self._target / (relative := file.relative_to(self._home))).parent.mkdir(parents=True, exist_ok=True)
            self.keep_file(relative, relative)

    def keep_gather(self):
        settings = {"PATH": f"{binaries.oc().parent}:/usr/bin:/bin", "HOME": str(self._home)}
        settings["KUBECONFIG"] = str(self.plane.kubeconfig)
        subprocess.run([self._checkout / "deploy" / "collect.sh", "gather"], cwd=self._home, env=settings, check=True)
        with tarfile.open(self._target / "gather.tar.xz", "w:xz") as archive:
            archive.add(self._home / "gather", "gather")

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


def _with_own_files(recorder):
    api = recorder.plane.api
    surroundings_on_4(recorder.plane)
    drains.budget(api, minAvailable=1)
    api.namespace("acme")
    labels = {"app": "exporter"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "lab.invalid/exporter"}]}}
    gates.afresh(api, EXPORTER, spec={"replicas": 2, "selector": {"matchLabels": labels}, "template": pod})
    recorder.give_file("acme.yml", OWN_RULES)
    recorder.give_file("waivers.yml", WAIVERS)
    recorder.keep_gather()
    assert recorder.play("assess", **OWN_FILES).code == 2
    recorder.keep_folder("upgrade-report")
    recorder.play("remediate", remediation_approve="acme_exporter:*", remediation_only="acme_exporter", **OWN_FILES)
    recorder.keep_objects("4.21-own-rule.json", [EXPORTER])


def _in_an_update(recorder):
    cluster = UpdatingCluster(recorder.plane, is_monitored=True).build()
    recorder.kill_after(lambda: "desiredUpdate" in cluster.version["spec"], "upgrade_control_plane", **UPDATE)
    recorder.keep_objects("4.20-half-way.json", UPDATED)


def main(checkout, target):
    for release, record in (
        *(("4.21", record) for record in (_on_4, _with_own_files, _in_an_update)),
        ("3.6", _on_3),
        ("4.2", _on_4_2),
    ):
        with tempfile.TemporaryDirectory() as home:
            plane = clusters.start(release, Path(home) / "lab")
            try:
                record(_Recorder(plane, Path(checkout).absolute(), Path(target)))
            finally:
                plane.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
