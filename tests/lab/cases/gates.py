"""What decides whether an update is accepted."""

from lab.cases import supply
from lab.cases.objects import MACHINE, STALL, item, node, operator, pool, version
from lab.gates import condition

MARK = "cloudcredential.openshift.io/upgradeable-to"
API_GATE = "ack-4.18-kube-1.32-api-removals-in-4.19"
ARM_GATE, SIGSTORE_GATE = "ack-4.18-aarch64-bootloader-4.19", "ack-4.20-sigstore-in-4.21"
COLLECTOR = "system:serviceaccount:kube-system:generic-garbage-collector"


def gate(key="ack-4.16-x-in-4.17", ack=None):
    return {"configmaps": [item("admin-gates", data={key: "Read this."}), item("admin-acks", data=ack and {key: ack})]}


def credentials(mark):
    return {"cloudcredentials": [item("cluster", metadata={"annotations": mark}, spec={"credentialsMode": "Manual"})]}


def platform(kind, **status):
    return {"infrastructures": [item("cluster", status={"platformStatus": {"type": kind}, **status})]}


def arm_node(architecture="arm64"):
    return {"api_nodes": [item("n1", status={"nodeInfo": {"architecture": architecture}})]}


def mirror_rules(source="quay.io/openshift-release-dev/ocp-release", mirror="mirror.example.com/release"):
    rules = [(source, mirror), (supply.COMPONENTS, "mirror.example.com/components")]
    spec = {"imageDigestMirrors": [{"source": source, "mirrors": [mirror]} for source, mirror in rules]}
    return {"imagedigestmirrorsets": [item("mirrors", spec=spec)]}


def installed_at(release):
    return version(history=[{"version": name, "state": "Completed"} for name in ("4.20.33", release)])


def counts(user, total=7, removed="1.32", agent="old/1"):
    by_user = [{"username": user, "userAgent": agent, "requestCount": 7}]
    hours = [{"byNode": [{"requestCount": total, "byUser": by_user}]}]
    status = {"removedInRelease": removed, "last24h": hours, "currentHour": hours[0]}
    return {"apirequestcounts": [item("flowschemas.v1beta3.flowcontrol.apiserver.k8s.io", status=status)]}


def csv(limit):
    properties = f'{{"properties": [{{"type": "olm.maxOpenShiftVersion", "value": {limit}}}]}}'
    marks = {"annotations": {"operatorframework.io/properties": properties}}
    return {"clusterserviceversions": [item("ops/backup.v1", metadata=marks)]}


def capped_operator():
    """The catalog in OPTIONS has its successor."""
    subscription = supply.subscription("db", installPlanApproval="Manual")
    return {"clusterserviceversions": [supply.csv("db", limit="4.19")], "subscriptions": [subscription]}


def risk(recommended, **status):
    risks = [{"name": "Slow", "message": "It is slow.", "url": "https://example.com/slow"}]
    update = {"release": {"version": "4.17.2"}, "risks": risks, "conditions": [condition("Recommended", recommended)]}
    return version(conditionalUpdates=[update], **status)


def network(kind):
    return {"networks": [item("cluster", spec={"defaultNetwork": {"type": kind}})]}


def cgroups(mode):
    return {"nodes.config.openshift.io": [item("cluster", spec={"cgroupMode": mode})]}


def overrides(unmanaged):
    return version(spec={"overrides": [{"kind": "Deployment", "name": "a", "unmanaged": unmanaged}]})


def history(*entries):
    """Of (version, state), or (version, state, image). The newest first."""
    listed = [dict(zip(("version", "state", "image"), entry, strict=False)) for entry in entries]
    return {"history": listed, "desired": {key: value for key, value in listed[0].items() if key != "state"}}


def kubelet(name, release, pool="worker", **spec):
    metadata = {"labels": {f"node-role.kubernetes.io/{role}": "" for role in ("worker", pool)}}
    metadata["annotations"] = {f"{MACHINE}/currentConfig": f"rendered-{pool}-5c1f"}
    return item(name, metadata=metadata, spec=spec, status={"nodeInfo": {"kubeletVersion": f"v{release}.4+a1"}})


def offered(*releases, channel="stable-4.16", spec=None, **status):
    updates = [{"version": release} for release in releases]
    spec = {"channel": channel, **(spec or {})}
    return version(condition("RetrievedUpdates", True), spec=spec, availableUpdates=updates, **status)


CASES = {
    "target_not_offered": ("blocks_update", offered("4.16.12"), offered("4.16.12", "4.17.2", channel="stable-4.17")),
    "update_in_progress": (
        "blocks_update",
        version(**history(("4.16.12", "Partial"), ("4.16.9", "Completed"))),
        version(**history(("4.16.9", "Completed"), ("4.16.5", "Partial"))),
    ),
    "admin_ack": ("4.16 to 4.17", gate(ack="True"), gate(ack="true")),
    "cloud_credentials": ("4.16 to 4.17", credentials({MARK: "4.16.9"}), credentials({MARK: "v4.17"})),
    "pool_paused": (STALL, pool("master", paused=True), pool("master")),
    "cluster_version_overrides": ("blocks_update", overrides(True), overrides(False)),
    "cgroup_v1": ("4.18 to 4.19", cgroups("v1"), cgroups("")),
    "operator_not_upgradeable": (
        "4.16 to 4.17",
        operator(condition("Upgradeable", False, "AsExpected")),
        operator(condition("Upgradeable", "Unknown", "NoData")),
    ),
    "removed_api": ("4.18 to 4.19", counts("system:serviceaccount:shop:app"), counts(COLLECTOR)),
    "olm_max_version": ("4.19 to 4.20", capped_operator(), csv("4.99"), ["4.19.9", "4.20"]),
    "openshift_sdn": ("4.16 to 4.17", network("OpenShiftSDN"), network("OVNKubernetes")),
    "rhel_workers": (
        "4.18 to 4.19",
        node(image="Red Hat Enterprise Linux 8.10"),
        node(labels={"node.openshift.io/os_id": "rhel"}),
    ),
    "boot_image_skew": (
        "4.22 to 5.0",
        installed_at("4.12.9") | platform("None"),
        installed_at("4.12.9") | platform("AWS"),
        ["4.20.33", "5.0"],
    ),
    "known_risk": ("blocks_update", risk(False), risk(True)),
}
