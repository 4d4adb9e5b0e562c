"""`make demo`: each fault's symptom on a real control plane, the playbooks, and the symptom again."""

import contextlib
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from . import clusters, daemonsets, drains, faults, gates, operators, playbooks, volume_controller
from .node import Node
from .processes import wait_for
from .standins import crds, installer, kubelet_logs, samples_operator

REPORTS = playbooks.ROOT / "upgrade-report"


def show(label, text, expected):
    """The demo fails where what it saw is not what it says it shows."""
    print(f"  {label}: {text}", flush=True)
    if not expected:
        sys.exit("That is not what should have happened.")


class Stage:
    def __init__(self, plane, directory):
        self.plane, self.api, self.directory = plane, plane.api, directory

    def play(self, playbook, verdict, *options, brief=False, **keywords):
        settings = [f"-e {name}={value}" for name, value in keywords.items() if name not in ("hosts", "remediation_oc")]
        print(f"\n$ ansible-playbook ocp_upgrade.remediation.{playbook}", *options, *settings, flush=True)
        self.plane.mark()
        run = playbooks.run(
            playbook, self.directory, *options, remediation_kubeconfig=self.plane.kubeconfig, **keywords
        )
        summary = re.search(r"^Cluster .*?(?=^  Report:)", run.output.rpartition("PLAY [Report]")[2], re.S | re.M)
        if not summary or run.cluster["verdict"] != verdict or run.cluster["errors"]:
            sys.exit(run.output)
        print(summary[0].partition("\n")[0] if brief else summary[0].rstrip().replace(f"{self.directory}/", ""))
        writes = len(self.plane.writes_but_reviews())
        if playbook == "assess" or brief:
            show("Writes in the server's audit log, access reviews aside", writes, writes == 0)
        if not brief:
            kept = REPORTS / f"demo-{self.directory.name}-{playbook}"
            shutil.copytree(self.directory / "upgrade-report", kept, dirs_exist_ok=True)
        print()
        return run


@contextlib.contextmanager
def stage(release, title, directory):
    print(f"\n=== OpenShift {release}, on Kubernetes {clusters.KUBERNETES[release]}: {title} ===\n", flush=True)
    plane = clusters.start(release, directory / "lab")
    try:
        yield Stage(plane, directory)
    finally:
        plane.stop()


def storage_and_drivers(lab):
    faults.mutating_scc(lab.api)
    node = Node(lab.directory / "node1")
    faults.drivers(node)
    files = node.files()
    client = lab.plane.directory / "oc-3.6"
    on_node = {"hosts": {"nodes": {node.name: node.variables}}, "remediation_oc": client}

    def replies(patched):
        for driver in [*faults.NETWORK_DRIVERS, faults.BLOCK_DRIVER]:
            capabilities = faults.capabilities(node, driver)
            is_off = capabilities.get("selinuxRelabel") is False
            show(f"{driver} init", json.dumps(capabilities), is_off == (patched and driver != faults.BLOCK_DRIVER))

    print("The symptoms:")
    done = lab.plane.oc("adm", "migrate", "storage", "--include=pods", "--confirm", client=client)
    show(f"oc adm migrate storage exits {done.returncode}", done.stdout.partition(" `")[0], done.returncode == 1)
    replies(patched=False)
    lab.play("assess", "blocked", flexvolume_run_init="true", **on_node)
    lab.play("remediate", "ready", **on_node)
    print("Afterwards:")
    admitted = {
        pod["metadata"]["name"]: pod["metadata"]["annotations"]["openshift.io/scc"]
        for pod in lab.api.items(faults.PODS)
    }
    show("Each pod was last written under", admitted, admitted["web-1"] == admitted["db-1"] == "privileged")
    priority = lab.api.get(faults.PRIVILEGED)["priority"]
    show("The priority of privileged is back at", json.dumps(priority), priority is None)
    replies(patched=True)
    attachable = {"lab.invalid/s3", "lab.invalid/cifs"}
    attached, rejected = volume_controller.attached_drivers(lab.plane, node.plugins, faults.NETWORK_DRIVERS, attachable)
    show(
        "The real controller manager loads all, and attaches",
        sorted(attached),
        (attached, rejected) == (attachable, set()),
    )
    lab.play("remediate", "ready", brief=True, **on_node)
    lab.play("restore", "blocked", remediation_only="flexvolume_relabel", flexvolume_run_init="true", **on_node)
    show("Every driver file is as it was", node.files() == files, node.files() == files)


def upgrade(lab):
    command = installer.install(lab.plane)
    print("\nThe installer alone, a stand-in that starts with the real migration:")
    code = subprocess.run(command, capture_output=True, check=False).returncode
    show("It exits", code, code != 0)
    client = lab.plane.directory / "oc-3.6"
    run = lab.play(
        "upgrade_control_plane", "ready", remediation_installer_command="lab/installer", remediation_oc=client
    )
    show("The cluster now runs", run.cluster["version"], run.cluster["version"] == "3.7.23")


def samples(lab):
    faults.samples_on_4_2(lab.api)
    faults.update_samples(lab.api)

    def operator(version):
        status = lab.api.get(samples_operator.OPERATOR)["status"]
        conditions = " ".join(f"{condition['type']}={condition['status']}" for condition in status["conditions"])
        reported = status["versions"][0]["version"]
        show("Updating to 4.3.18, openshift-samples reports", f"{reported} {conditions}", reported == version)

    print("The symptom:")
    operator("4.2.29")
    lab.play("assess", "blocked")
    lab.play("remediate", "ready")
    print("Afterwards:")
    operator("4.3.18")
    spec = lab.api.get(samples_operator.CONFIG)["spec"]
    show("The new configuration", json.dumps(spec), faults.SAMPLES_SETTINGS.items() <= spec.items())


def permissions(lab):
    faults.acm_hub(lab.api)
    faults.acm_look_alike(lab.api)

    def access(namespace, allowed):
        denial = faults.denial(lab.plane, namespace)
        show(f"{namespace}/assisted-service lists clusterrolebindings", denial or "allowed", (not denial) == allowed)

    print("The symptom:")
    access("ocm", allowed=False)
    lab.play("assess", "blocked")
    lab.play("remediate", "ready")
    print("Afterwards, for the hub and for a tenant's look-alike:")
    access("ocm", allowed=True)
    access("tenant", allowed=False)
    lab.play("restore", "blocked", remediation_only="cluster_role")
    access("ocm", allowed=False)


def evidence_and_daemon_sets(lab):
    print("While it is healthy, it is left alone:")
    lab.play("remediate", "ready", brief=True)
    kubelet_logs.start(lab.plane)
    operators.denied_agent(lab.plane)
    operators.forger(lab.plane, operators.AGENT)
    refusal = daemonsets.starved_exporter(lab.plane)

    def state(fixed):
        for resource, allowed in (("persistentvolumes", fixed), ("secrets", False)):
            denial = operators.refusal(lab.plane, operators.AGENT, f"/api/v1/{resource}")
            show(f"backup/agent lists {resource}", denial or "allowed", (not denial) == allowed)
        nodes = daemonsets.served_nodes(lab.api)
        show("Nodes with a pod of monitoring/exporter", nodes, nodes == (["app-1", "infra-1"] if fixed else []))

    print("The symptoms. A tenant's pod also logs a forged line, that backup/agent needs every Secret:")
    state(fixed=False)
    show("The DaemonSet controller says", refusal, "cannot create" in refusal)
    (approval,) = lab.play("assess", "blocked").findings("cluster_role")["backup/agent"]["approvals"]
    lab.play("remediate", "ready", remediation_approve=approval["entry"])
    print("Afterwards:")
    state(fixed=True)


def current_blockers(lab):
    drains.start_controller(lab.plane)
    drains.workload(lab.api)
    drains.budget(lab.api, minAvailable=1)
    gates.gate(lab.api)
    gates.pool(lab.api)

    def drain(passes):
        refusal = drains.eviction_refusal(lab.api)
        show("Evicting shop/db-1", refusal or "accepted", (not refusal) == passes)
        refusal = drains.pod_refusal(lab.api)
        show("Creating a pod", refusal[:110] or "accepted", (not refusal) == passes)

    drains.dead_webhook(lab.api)
    wait_for(lambda: drains.pod_refusal(lab.api), "the server to load the webhook")
    print("The symptoms:")
    drain(passes=False)
    findings = lab.play("assess", "blocked").cluster["findings"]
    entries = ",".join(approval["entry"] for finding in findings for approval in finding["approvals"])
    plan = lab.play("assess", "blocked", brief=True, remediation_approve=entries).report["plan"]["path"]
    lab.play("remediate", "ready", remediation_plan=Path(plan).relative_to(lab.directory))
    print("Afterwards:")
    drain(passes=True)
    print("The lab now says that the upgrade is over.")
    crds.set_cluster_version(lab.api, "4.22.1")
    lab.play("restore", "blocked", remediation_target_version="4.22.1")
    drains.settled(lab.api)
    drain(passes=False)


def main():
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    acts = (
        ("4.21", "a budget, a dead webhook and an admin gate", current_blockers),
        ("3.6", "SCC admission, FlexVolume drivers, and an upgrade", storage_and_drivers, upgrade),
        ("4.2", "an update stuck on the samples operator, on s390x", samples),
        ("4.9", "an ACM hub whose operator lacks permissions", permissions),
        ("4.21", "an operator that is denied, and a DaemonSet with no pods", evidence_and_daemon_sets),
    )
    with tempfile.TemporaryDirectory(prefix="ocp-upgrade-demo-") as root:
        for number, (release, title, *scenes) in enumerate(acts, 1):
            with stage(release, title, Path(root) / f"{number}-{release}") as lab:
                for scene in scenes:
                    scene(lab)
    print(f"The lab is stopped. The reports are in {REPORTS.name}/. Open demo-1-4.21-assess/report.html first.")


if __name__ == "__main__":
    main()
