"""The rules in YAML about the platform's own objects."""

from .objects import ADVICE

STALLS = "stalls_update"
PAUSED = {"cluster.x-k8s.io/paused": ""}
MASTER, CONTROL_PLANE = (f"node-role.kubernetes.io/{role}" for role in ("master", "control-plane"))


def health_check(condition, **annotations):
    metadata = {"name": "workers", "namespace": "openshift-machine-api", "annotations": annotations}
    conditions = [{"type": condition, "status": "Unknown", "timeout": "300s"}]
    return {"kind": "MachineHealthCheck", "metadata": metadata, "spec": {"unhealthyConditions": conditions}}


def labelled_node(*labels):
    return {"kind": "Node", "metadata": {"name": "old-master", "labels": dict.fromkeys(labels, "")}}


def markers(*names):
    return [{"kind": "ConfigMap", "metadata": {"name": name, "namespace": "kube-system"}} for name in names]


def infrastructure(platform, topology="HighlyAvailable"):
    status = {"platformStatus": {"type": platform}, "controlPlaneTopology": topology}
    return {"kind": "Infrastructure", "metadata": {"name": "cluster"}, "status": status}


def machine_configuration(**spec):
    return {"kind": "MachineConfiguration", "metadata": {"name": "cluster"}, "spec": {"logLevel": "Normal", **spec}}


def machine_manager(resource="machinesets", mode="None"):
    return {"apiGroup": "machine.openshift.io", "resource": resource, "selection": {"mode": mode}}


def boot_images(platform, versions, *opt_out):
    def cluster(**spec):
        return {"machineconfigurations": [machine_configuration(**spec)], "infrastructures": [infrastructure(platform)]}

    return ADVICE, cluster(), cluster(managedBootImages={"machineManagers": list(opt_out)}), versions


def extensions(*names):
    metadata = {"name": "80-extensions", "labels": {"machineconfiguration.openshift.io/role": "worker"}}
    return {"kind": "MachineConfig", "metadata": metadata, "spec": {"extensions": list(names)}}


CASES = {
    "machine_health_check": (
        ADVICE,
        {"machinehealthchecks": [health_check("Ready")]},
        {
            "machinehealthchecks": [
                health_check("Terminating"),
                health_check("Ready", **PAUSED),
            ]
        },
    ),
    "control_plane_label": (
        STALLS,
        {"api_nodes": [labelled_node(MASTER)]},
        {"api_nodes": [labelled_node(MASTER, CONTROL_PLANE), labelled_node("node-role.kubernetes.io/worker")]},
        ["4.18.9", "4.19.12"],
    ),
    "bootstrap_marker": (
        STALLS,
        {"configmaps": markers("cluster-config-v1")},
        {"configmaps": markers("cluster-config-v1", "bootstrap")},
        ["4.15.9", "4.16.3"],
    ),
    "boot_images_aws_gcp": boot_images("GCP", ["4.18.9", "4.19.12"]),
    "boot_images_azure_vsphere": boot_images("VSphere", ["4.21.3", "4.22.1"], machine_manager()),
    "wasm_extension": (
        "4.21 to 4.22",
        {"machineconfigs": [extensions("usbguard", "wasm")]},
        {"machineconfigs": [extensions("usbguard")]},
        ["4.21.3", "4.22.1"],
    ),
}
