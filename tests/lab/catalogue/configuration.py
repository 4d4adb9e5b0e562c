"""The fixes of a cluster's configuration."""

from ..cases import configuration as objects
from ..cases.objects import pool
from ..cases.workloads import machine
from .planting import Entry

TO_4_13, TO_4_19, TO_4_22 = ("4.12.30", "4.13.10"), ("4.18.9", "4.19.12"), ("4.21.3", "4.22.1")
# It starts as a Control Plane Only update, and goes through the gate of 4.22.
PAST_4_22 = ("4.20.9", "5.0.0")
OPERATOR, SRIOV = "/apis/operator.openshift.io/v1", "/apis/sriovnetwork.openshift.io/v1/namespaces/sriov"
MONITORING = "/api/v1/namespaces/openshift-monitoring/configmaps/cluster-monitoring-config"
ROTATION = "/api/v1/namespaces/openshift-config/configmaps/unsupported-cert-rotation-config"
API_SERVER, DNS, CONSOLE = (
    f"{OPERATOR}/{end}" for end in ("kubeapiservers/cluster", "dnses/default", "consoles/cluster")
)
PLUGIN = "/apis/console.openshift.io/v1/consoleplugins/monitoring-plugin"
POLICY = f"{SRIOV}/sriovnetworknodepolicies/fast"
VIRTUALIZATION = "/apis/hco.kubevirt.io/v1beta1/namespaces/openshift-cnv/hyperconvergeds/kubevirt-hyperconverged"
POOL = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/virtualization"
VMS = "/apis/kubevirt.io/v1/namespaces/vms"
TOKEN = "telemeterClient:\n  token: hunter2-of-telemetry # Ours.\n"


def planted(objects, *paths):
    """The first object of each kind, at these paths."""
    return {path: found[0] for path, found in zip(paths, objects.values(), strict=True)}


def has(path, keys, expected):
    def is_cured(plane):
        value = plane.api.get(path)
        for key in keys:
            value = (value or {}).get(key)
        return value == expected

    return is_cured


def _monitoring(rule, versions, faulty, cured):
    found = planted(objects.monitoring(faulty + TOKEN), MONITORING)
    return Entry(rule, versions, found, has(MONITORING, ("data", "config.yaml"), cured + TOKEN))


ENTRIES = {
    entry.rule: entry
    for entry in (
        _monitoring("monitoring_config", TO_4_19, "grafana: {}\nprometheusk8s: {}\n", "prometheusK8s: {}\n"),
        _monitoring("monitoring_prometheus_adapter", PAST_4_22, "k8sPrometheusAdapter:\n  nodeSelector: {a: b}\n", ""),
        Entry(
            "unsupported_overrides",
            TO_4_19,
            planted(objects.overrides({"apiServerArguments": {"v": ["8"]}}), API_SERVER),
            has(API_SERVER, ["spec"], {"managementState": "Managed"}),
        ),
        Entry(
            "cert_rotation_override",
            TO_4_19,
            planted(objects.rotation(base="30s"), ROTATION),
            has(ROTATION, ("data", "base"), None),
        ),
        Entry(
            "operator_unmanaged",
            TO_4_19,
            planted(objects.dns("Unmanaged"), DNS),
            has(DNS, ("spec", "managementState"), "Managed"),
        ),
        Entry(
            "console_plugin_missing",
            TO_4_19,
            planted(objects.console("monitoring-plugin"), CONSOLE, PLUGIN),
            has(CONSOLE, ("spec", "plugins"), ["monitoring-plugin"]),
        ),
        Entry(
            "mellanox_rename",
            TO_4_13,
            planted(objects.sriov("ens7f1#0-3"), POLICY, f"{SRIOV}/sriovnetworknodestates/n1", "/api/v1/nodes/n1"),
            has(POLICY, ("spec", "nicSelector", "pfNames"), ["ens7f1#0-3", "ens7f1np1#0-3"]),
            approve="mellanox_rename:sriov/fast",
        ),
        Entry(
            "vm_workload_updates",
            PAST_4_22,
            planted(objects.virtualization("LiveMigrate"), VIRTUALIZATION)
            | {POOL: pool("virtualization", paused=True)["machineconfigpools"][0] | {"kind": "MachineConfigPool"}},
            has(VIRTUALIZATION, ("spec", "workloadUpdateStrategy", "workloadUpdateMethods"), []),
            is_temporary=True,
        ),
        Entry(
            "virtualization_jsonpatch",
            TO_4_22,
            planted(objects.virtualization(deployOVS="false", **objects.PATCHED), VIRTUALIZATION),
            has(VIRTUALIZATION, ("metadata", "annotations"), {"deployOVS": "false"}),
        ),
        Entry(
            "vm_machine_type",
            TO_4_22,
            planted(objects.definition("vms/old", "pc-q35-rhel8.6.0"), f"{VMS}/virtualmachines/old"),
            has(f"{VMS}/virtualmachines/old", ("spec", "template", "spec", "domain", "machine", "type"), "q35"),
        ),
        Entry(
            "vm_blocks_drain",
            TO_4_22,
            planted(objects.definition(evictionStrategy="LiveMigrate"), f"{VMS}/virtualmachines/a")
            | {
                f"{VMS}/virtualmachineinstances/a": machine()["virtualmachineinstances"][0]
                | {"kind": "VirtualMachineInstance"}
            },
            has(f"{VMS}/virtualmachines/a", ("spec", "template", "spec", "evictionStrategy"), "LiveMigrateIfPossible"),
            approve="vm_blocks_drain:vms/a",
            stays_open=True,
        ),
    )
}
