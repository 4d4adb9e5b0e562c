"""The scenes on OpenShift 3: the storage migration, FlexVolume drivers, and the upgrade."""

import json
import subprocess
from typing import Any

from lab import faults, volume_controller
from lab.node import Node
from lab.standins import installer

from .stage import Stage


def storage_and_drivers(lab: Stage) -> None:
    faults.mutating_scc(lab.api)
    node = Node(lab.directory / "node1")
    faults.drivers(node)
    files = node.files()
    client = lab.plane.directory / "oc-3.6"
    on_node: dict[str, Any] = {"hosts": {"nodes": {node.name: node.variables}}, "remediation_oc": client}

    def replies(patched: bool) -> None:
        for driver in [*faults.NETWORK_DRIVERS, faults.BLOCK_DRIVER]:
            capabilities = faults.capabilities(node, driver)
            is_off = capabilities.get("selinuxRelabel") is False
            lab.show(f"{driver} init", json.dumps(capabilities), is_off == (patched and driver != faults.BLOCK_DRIVER))

    print("The symptoms:")
    done = lab.plane.oc("adm", "migrate", "storage", "--include=pods", "--confirm", client=client)
    lab.show(f"oc adm migrate storage exits {done.returncode}", done.stdout.partition(" `")[0], done.returncode == 1)
    replies(patched=False)
    lab.play("assess", "blocked", flexvolume_run_init="true", **on_node)
    lab.play("remediate", "ready", **on_node)
    print("Afterwards:")
    admitted = {
        pod["metadata"]["name"]: pod["metadata"]["annotations"]["openshift.io/scc"]
        for pod in lab.api.items(faults.PODS)
    }
    lab.show("Each pod was last written under", admitted, admitted["web-1"] == admitted["db-1"] == "privileged")
    priority = lab.api.get(faults.PRIVILEGED)["priority"]
    lab.show("The priority of privileged is back at", json.dumps(priority), priority is None)
    replies(patched=True)
    attachable = {"lab.invalid/s3", "lab.invalid/cifs"}
    attached, rejected = volume_controller.attached_drivers(lab.plane, node.plugins, faults.NETWORK_DRIVERS, attachable)
    lab.show(
        "The real controller manager loads all, and attaches",
        sorted(attached),
        (attached, rejected) == (attachable, set()),
    )
    lab.play("remediate", "ready", brief=True, **on_node)
    lab.play("restore", "blocked", remediation_only="flexvolume_relabel", flexvolume_run_init="true", **on_node)
    lab.show("Every driver file is as it was", node.files() == files, node.files() == files)


def upgrade(lab: Stage) -> None:
    command = installer.install(lab.plane)
    print("\nThe installer alone, a stand-in that starts with the real migration:")
    code = subprocess.run(command, capture_output=True, check=False).returncode
    lab.show("It exits", code, code != 0)
    client = lab.plane.directory / "oc-3.6"
    run = lab.play(
        "upgrade_control_plane", "ready", remediation_installer_command="lab/installer", remediation_oc=client
    )
    lab.show("The cluster now runs", run.cluster["version"], run.cluster["version"] == "3.7.23")
