"""What the explained faults of several subjects have in common, beyond each firing case and near miss."""

import pytest

from lab.cases import CASES
from lab.cases.explained import (
    OKD_4_15,
    VSPHERE_DRIVER,
    additional,
    csi_driver,
    definitions,
    ending,
    machine_set,
    network,
    on,
    pod,
    provider,
    scc,
)
from lab.cases.objects import MACHINE, PATH, item, node, operator, pool, version
from lab.cases.troubles import ago
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.catalogue import RULES

REFUSED = ApiError(403, "no")


FIXED_IN = {
    "short_image_names": "4.21.2",
    "cronjob_time_zone": "4.22.8",
    "shared_process_namespace": "4.18.30",
    "whereabouts_shim": "4.18.22",
    "ovn_cluster_networks": "4.18.9",
    "identity_provider_name": "4.17.4",
    "aws_cloud_conf": "4.19.10",
    "machineset_labels": "4.19.9",
    "ipsec_paused_pool": "4.15.49",
}


def path_of(rule):
    return next(iter(CASES[rule][3:]), PATH)


def refusing(reason, message="", kind="Upgradeable", status="False"):
    return {**condition(kind, status, reason), "message": message}


@pytest.mark.parametrize(("rule", "fixed"), FIXED_IN.items())
def test_a_risk_blocks_only_a_target_that_has_it(ask, one, rule, fixed):
    _, fault, _, (start, exposed) = CASES[rule]
    release = fixed.rpartition(".")[0]
    assert f"It is fixed in {fixed}." in " ".join(one(rule, fault, [start, exposed])["evidence"])
    assert one(rule, fault, [start, release])["effect"] == "advice"
    assert ask(rule, [start, fixed], **fault)["state"] == "not_applicable"
    assert ask(rule, [start, f"{release}.0-okd-scos.1"], **fault)["state"] == "not_applicable"
    assert len(RULES[rule].tested_risks) == 1


@pytest.mark.parametrize("rule", CASES)
def test_no_text_of_a_rule_fails_to_render(one, rule):
    assert "{{" not in str([one(rule, CASES[rule][1], path_of(rule))[key] for key in ("summary", "evidence", "remedy")])


@pytest.mark.parametrize(
    ("rule", "objects"),
    [
        ("pod_terminating", ending(ago(0))),
        ("pod_terminating", ending() | node(annotations={f"{MACHINE}/controlPlaneTopology": "SingleReplica"})),
        ("pod_terminating", ending() | {"api_nodes": []}),
        ("gateway_api_crds", {"apiservices": [item("v1.apps")], "customresourcedefinitions": REFUSED}),
        ("default_scc_edited", scc("anyuid", users=["jo"])),
        ("vsphere_csi_driver", on("AWS", csidrivers=REFUSED)),
        (
            "vsphere_csi_driver",
            csi_driver() | {"clustercsidrivers": [item(VSPHERE_DRIVER, spec={"managementState": "Removed"})]},
        ),
        ("short_image_names", {"pods": [pod(image="localhost/web"), pod(image="registry:5000/web")]}),
        ("short_image_names", {"pods": [pod(image="nginx", phase="Succeeded")]}),
        (
            "short_image_names",
            {
                "pods": [pod(image="nginx")],
                "images": [item("cluster", spec={"registrySources": {"containerRuntimeSearchRegistries": ["a.io"]}})],
            },
        ),
        ("whereabouts_shim", additional("whereabouts", disableMultiNetwork=True)),
        ("ovn_cluster_networks", network("Calico", ["10.128.0.0/14", "10.132.0.0/14"])),
        ("identity_provider_name", provider("Front proxy", "RequestHeader")),
        ("aws_cloud_conf", on("GCP", configmaps=REFUSED)),
        ("machineset_labels", machine_set("zone=a,kubernetes.io/arch=amd64")),
        ("machineset_labels", machine_set("kubernetes.io/arch=amd64,zone=a", "Azure")),
        ("ovn_transit_subnet", network("OpenShiftSDN", ["100.88.0.0/14"])),
        ("ipsec_paused_pool", network() | pool("worker", paused=True)),
    ],
)
def test_what_only_looks_like_the_fault_is_clear(ask, rule, objects):
    assert ask(rule, path_of(rule), **objects)["state"] == "clear"


@pytest.mark.parametrize(
    ("rule", "objects", "named"),
    [
        ("pod_terminating", ending(finalizers=["shop.io/flush"]), "shop.io/flush"),
        ("gateway_api_crds", definitions("xmeshes.gateway.networking.x-k8s.io"), "xmeshes"),
        ("gateway_api_crds", CASES["gateway_api_crds"][1] | {"apiservices": REFUSED}, "tlsroutes"),
        ("default_scc_edited", scc("nonroot-v2", runAsUser={"type": "RunAsAny"}), "runAsUser to RunAsAny"),
        ("default_scc_edited", scc("restricted-v2", priority=20), "sets priority"),
        ("short_image_names", {"pods": [pod(image="nginx:1.27")]}, "shop/web (Pod) uses nginx:1.27"),
        ("short_image_names", {"pods": [pod(initContainers=[{"name": "i", "image": "busybox"}])]}, "busybox"),
        ("ovn_cluster_networks", network(cidrs=["10.128.0.0/14", "fd01::/48", "fd02::/48"]), "fd02::/48"),
        ("ovn_transit_subnet", network(serviceNetwork=["100.88.4.0/22"]), "service network 100.88.4.0/22"),
        ("ovn_transit_subnet", network(ovn={"v6InternalSubnet": "fd97::/48"}), "join subnet fd97::/48"),
        (
            "ovn_transit_subnet",
            network()
            | {"api_nodes": [item("n1", status={"addresses": [{"address": "n1"}, {"address": "100.88.0.7"}]})]},
            "n1 (100.88.0.7)",
        ),
    ],
)
def test_other_forms_of_the_fault_block_and_are_named(one, rule, objects, named):
    found = one(rule, objects, path_of(rule))
    assert (found["blocking"], named in f"{found['object']} {found['evidence']}") == (True, True)


@pytest.mark.parametrize(
    ("rule", "versions", "hop"),
    [
        ("gateway_api_crds", ["4.16.9", "4.17"], "4.18 to 4.19"),
        ("default_scc_edited", ["4.12.30", "4.13.10"], "4.13 to 4.14"),
        ("vsphere_csi_driver", ["4.10.9", "4.11"], "4.12 to 4.13"),
        ("kuryr", ["4.12.30", "4.13.10"], "4.14 to 4.15"),
        ("ovn_transit_subnet", ["4.12.30", "4.13.10"], "4.13 to 4.14"),
        ("okd_centos_stream", ["4.14.0-0.okd-2024-01-26-175629", "4.15"], "4.15 to 4.16"),
    ],
)
def test_a_fault_of_a_later_hop_blocks_nothing(one, rule, versions, hop):
    found = one(rule, CASES[rule][1], versions)
    assert (found["later"], found["blocking"], found["hop"]) == (True, False, hop)


def test_okds_own_faults_are_not_openshifts(ask, one):
    short = CASES["short_image_names"][1]
    assert one("short_image_names", short, [OKD_4_15, "4.16"])["effect"] == "advice"
    assert ask("short_image_names", ["4.15.9", "4.16"], **short)["state"] == "not_applicable"
    assert ask("okd_centos_stream", ["4.15.9", "4.16"], **CASES["okd_centos_stream"][1])["state"] == "not_applicable"


def of_rules(findings, *rules):
    return [finding for finding in findings if finding.rule in rules]


@pytest.mark.parametrize(
    ("rule", "symptom"),
    [
        ("kuryr", operator(refusing("KuryrConfigured"), name="network")),
        (
            "vsphere_csi_driver",
            operator(refusing("VSphere", f"found existing unsupported {VSPHERE_DRIVER} driver"), name="storage"),
        ),
        ("default_scc_edited", version(refusing("DetectedModifiedSccResources"))),
    ],
)
def test_an_operators_refusal_is_told_under_its_cause(diagnose, rule, symptom):
    (found,) = of_rules(diagnose(path_of(rule), **CASES[rule][1] | symptom), rule, "operator_not_upgradeable")
    assert (found.rule, "operator_not_upgradeable" in found.evidence[0]) == (rule, True)
