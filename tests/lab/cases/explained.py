"""The faults that a rule explains, and does not fix."""

import json

from .objects import ADVICE, MACHINE, STALL, item, node, pool, version
from .platform import infrastructure

LONG_AGO = "2022-01-19T20:00:00Z"
AUTOSCALER_LABELS = "capacity.cluster-autoscaler.kubernetes.io/labels"
VSPHERE_DRIVER = "csi.vsphere.vmware.com"
OKD_4_15 = "4.15.0-0.okd-2024-03-10-010116"


def pod(name="shop/web", image="quay.io/shop/web:1", metadata=None, phase="Running", **spec):
    spec = {"nodeName": "n1", "containers": [{"name": "web", "image": image}], **spec}
    return item(name, metadata=metadata, spec=spec, status={"phase": phase})


def ending(since=LONG_AGO, **metadata):
    return {"pods": [pod(metadata={"deletionTimestamp": since, **metadata})], **node()}


def owned_by(kind, name="agent"):
    return {"ownerReferences": [{"kind": kind, "name": name, "uid": "owner", "controller": True}]}


def network(plugin="OVNKubernetes", cidrs=("10.128.0.0/14",), ovn=None, **spec):
    default = {"type": plugin, "ovnKubernetesConfig": ovn or {}}
    spec = {"defaultNetwork": default, "clusterNetwork": [{"cidr": cidr} for cidr in cidrs], **spec}
    return {"networks": [item("cluster", spec=spec)]}


def additional(ipam, **spec):
    raw = {"name": "whereabouts-shim", "type": "Raw", "rawCNIConfig": json.dumps({"ipam": {"type": ipam}}, indent=1)}
    return network(additionalNetworks=[{"name": "plain", "type": "SimpleMacvlan"}, raw], **spec)


def cron_jobs(*names, **spec):
    return {"cronjobs": [item(f"shop/{name}", spec={"schedule": "0 3 * * *", **spec}) for name in names]}


def provider(name, kind="OpenID"):
    return {"oauths": [item("cluster", spec={"identityProviders": [{"name": name, "type": kind}]})]}


def on(platform, **objects):
    return {**objects, "infrastructures": [infrastructure(platform)]}


def machine_set(labels, platform="AWS"):
    annotated = item("openshift-machine-api/workers", metadata={"annotations": {AUTOSCALER_LABELS: labels}})
    return on(platform, machinesets=[annotated])


def os_image(name, **annotations):
    metadata = {"labels": {f"{MACHINE}/role": "worker"}, "annotations": annotations}
    return {"machineconfigs": [item(name, metadata=metadata, spec={"osImageURL": "quay.io/shop/os@sha256:1"})]}


def module(**spec):
    return {"modules": [item("shop/nic", spec=spec)]}


def scc(name, **fields):
    stock = {"users": [], "groups": [], "priority": None, "allowHostPID": False, "runAsUser": {"type": "MustRunAs"}}
    return {"securitycontextconstraints": [item(name, **stock | fields)]}


def pools_over(*roles):
    def selecting(name):
        return item(name, spec={"nodeSelector": {"matchLabels": {f"node-role.kubernetes.io/{name}": ""}}})

    labels = {f"node-role.kubernetes.io/{role}": "" for role in roles}
    return {"machineconfigpools": [selecting(name) for name in ("infra", "gpu", "worker")], **node(labels=labels)}


def definitions(*names):
    groups = dict.fromkeys(name.partition(".")[2] for name in names)
    served = [item(f"v1.{group}") for group in groups]
    return {"customresourcedefinitions": [item(name) for name in names], "apiservices": served}


def csi_driver(platform="VSphere", **annotations):
    return on(platform, csidrivers=[item(VSPHERE_DRIVER, metadata={"annotations": annotations})])


CASES = {
    "pod_terminating": (STALL, ending(), ending(**owned_by("DaemonSet")) | {"daemonsets": [item("shop/agent")]}),
    "gateway_api_crds": (
        "4.18 to 4.19",
        definitions("tlsroutes.gateway.networking.k8s.io"),
        definitions("gateways.networking.istio.io"),
    ),
    "os_image_pinned": (
        ADVICE,
        os_image("99-layered"),
        os_image("00-worker", **{f"{MACHINE}/generated-by-controller-version": "1"}),
    ),
    "kernel_module": (
        ADVICE,
        module(moduleLoader={"container": {"modprobe": {"moduleName": "ice"}}}),
        module(devicePlugin={}),
    ),
    "node_in_two_pools": (ADVICE, pools_over("worker", "infra", "gpu"), pools_over("worker", "infra")),
    "default_scc_edited": (
        "4.13 to 4.14",
        scc("restricted-v2", users=["jo"]),
        scc("restricted-v2"),
        ["4.12.30", "4.14.9"],
    ),
    "vsphere_csi_driver": ("4.16 to 4.17", csi_driver(), csi_driver(**{"csi.openshift.io/managed": "true"})),
    "short_image_names": (
        STALL,
        {"pods": [pod(image="shop/web:1.2")]},
        {"pods": [pod()]},
        ["4.20.9", "4.21.1"],
    ),
    "cronjob_time_zone": (
        STALL,
        cron_jobs("report", timeZone="Europe/Oslo"),
        cron_jobs("report"),
        ["4.21.3", "4.22.1"],
    ),
    "shared_process_namespace": (
        STALL,
        {"pods": [pod(shareProcessNamespace=True)]},
        {"pods": [pod(), pod("openshift-cluster-samples-operator/operator", shareProcessNamespace=True)]},
        ["4.17.9", "4.18.29"],
    ),
    "whereabouts_shim": (STALL, additional("whereabouts"), additional("dhcp"), ["4.17.9", "4.18.21"]),
    "ovn_cluster_networks": (
        STALL,
        network(cidrs=["10.128.0.0/14", "10.132.0.0/14"]),
        network(cidrs=["10.128.0.0/14", "fd01::/48"]),
        ["4.17.9", "4.18.8"],
    ),
    "identity_provider_name": (STALL, provider("Company SSO"), provider("company-sso"), ["4.16.9", "4.17.3"]),
    "aws_cloud_conf": (
        STALL,
        on("AWS", configmaps=[item("openshift-cloud-controller-manager/kube-root-ca.crt")]),
        on("AWS", configmaps=[item("openshift-cloud-controller-manager/cloud-conf")]),
        ["4.18.9", "4.19.9"],
    ),
    "machineset_labels": (
        STALL,
        machine_set("kubernetes.io/arch=amd64,topology.ebs.csi.aws.com/zone=eu-north-1a"),
        machine_set("kubernetes.io/arch=amd64"),
        ["4.18.9", "4.19.8"],
    ),
    "kuryr": ("4.14 to 4.15", network("Kuryr"), network(), ["4.14.9", "4.15"]),
    "ovn_transit_subnet": (
        "4.13 to 4.14",
        network(cidrs=["100.88.0.0/14"]),
        network(cidrs=["100.92.0.0/14"]),
        ["4.13.9", "4.14"],
    ),
    "ipsec_paused_pool": (
        STALL,
        network(ovn={"ipsecConfig": {}}) | pool("worker", paused=True),
        network(ovn={"ipsecConfig": {}}) | pool("worker"),
        ["4.14.9", "4.15.48"],
    ),
    "okd_centos_stream": (
        ADVICE,
        version(desired={"version": OKD_4_15}),
        version(desired={"version": "4.15.0-0.okd-scos-2024-01-18-223523"}),
        [OKD_4_15, "4.16.0-okd-scos.1"],
    ),
}
