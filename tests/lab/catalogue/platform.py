"""The fixes in YAML of the platform's own objects."""

from ..cases import platform as objects
from ..gates import HEALTH_CHECK
from .planting import Entry

TO_4_19, TO_4_22 = ("4.18.9", "4.19.12"), ("4.21.3", "4.22.1")
NODE = "/api/v1/nodes/old-master"
MARKERS = "/api/v1/namespaces/kube-system/configmaps"
INFRASTRUCTURE = "/apis/config.openshift.io/v1/infrastructures/cluster"
CONFIGURATION = "/apis/operator.openshift.io/v1/machineconfigurations/cluster"
MACHINE_CONFIG = "/apis/machineconfiguration.openshift.io/v1/machineconfigs/80-extensions"


def _boot_images(rule, versions, platform, *managers):
    def is_cured(plane):
        return plane.api.get(CONFIGURATION)["spec"].get("managedBootImages") == {"machineManagers": list(managers)}

    planted = {CONFIGURATION: objects.machine_configuration(), INFRASTRUCTURE: objects.infrastructure(platform)}
    return Entry(rule, versions, planted, is_cured)


ENTRIES = {
    entry.rule: entry
    for entry in (
        Entry(
            "machine_health_check",
            TO_4_19,
            {HEALTH_CHECK: objects.health_check("Ready")},
            lambda plane: plane.api.get(HEALTH_CHECK)["metadata"].get("annotations") == objects.PAUSED,
            is_temporary=True,
        ),
        Entry(
            "control_plane_label",
            TO_4_19,
            {NODE: objects.labelled_node(objects.MASTER)},
            lambda plane: objects.CONTROL_PLANE in plane.api.get(NODE)["metadata"]["labels"],
        ),
        Entry(
            "bootstrap_marker",
            TO_4_19,
            {f"{MARKERS}/cluster-config-v1": objects.markers("cluster-config-v1")[0]},
            lambda plane: (plane.api.find(f"{MARKERS}/bootstrap") or {}).get("data") == {"status": "complete"},
            absent=(f"{MARKERS}/bootstrap",),
        ),
        _boot_images("boot_images_aws_gcp", TO_4_19, "AWS"),
        _boot_images("boot_images_azure_vsphere", TO_4_22, "Azure", objects.machine_manager()),
        Entry(
            "wasm_extension",
            TO_4_22,
            {MACHINE_CONFIG: objects.extensions("usbguard", "wasm")},
            lambda plane: plane.api.get(MACHINE_CONFIG)["spec"]["extensions"] == ["usbguard"],
        ),
    )
}
