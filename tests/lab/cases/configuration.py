"""The faults in a cluster's configuration that have a fix."""

from lab.certificates import pem
from lab.gates import condition

from .objects import ADVICE, STALL, item, node, pool

CLUSTER_CONFIG = "openshift-monitoring/cluster-monitoring-config"
USER_CONFIG = "openshift-user-workload-monitoring/user-workload-monitoring-config"
TO_4_13, TO_4_16, TO_4_19 = ["4.12.30", "4.13.10"], ["4.15.9", "4.16.3"], ["4.18.9", "4.19.12"]
FIRST_HOP = "4.16 to 4.17"
# As the operator words it. Go's diff library puts no-break spaces in at random.
EDITED_SERVICE = """One or more managed resources are not upgradeable: load balancer service has been modified; \
changes must be reverted before upgrading:   &v1.Service{
  \t\tAnnotations: map[string]string{
- \t\t\t"service.beta.kubernetes.io/aws-load-balancer-healthcheck-interval":   "30",
+\u00a0\t\t\t"service.beta.kubernetes.io/aws-load-balancer-healthcheck-interval":   "5",
  \t\t\t"service.beta.kubernetes.io/aws-load-balancer-healthcheck-timeout":    "4",
- \t\t\t"service.beta.kubernetes.io/aws-load-balancer-type":                   "nlb",
  \t\t},
  }
"""
NO_ALTERNATIVE_NAME = (
    "One or more managed resources are not upgradeable: certificate in secret openshift-ingress/wildcard has legacy "
    "Common Name (CN) but has no Subject Alternative Name (SAN) for domain: *.apps.example.com"
)


def config_map(name, **data):
    return {"kind": "ConfigMap", "metadata": item(name)["metadata"], "data": data}


def monitoring(text, user_text=None):
    texts = {CLUSTER_CONFIG: text, USER_CONFIG: user_text}
    return {"configmaps": [config_map(name, **{"config.yaml": one}) for name, one in texts.items() if one is not None]}


def settings(kind, *conditions, name="cluster", **spec):
    return item(name, *conditions, kind=kind, spec={"managementState": "Managed", **spec})


def overrides(value, *conditions):
    return {"kubeapiservers": [settings("KubeAPIServer", *conditions, unsupportedConfigOverrides=value)]}


def dns(state):
    return {"dnses": [settings("DNS", name="default", managementState=state)]}


def rotation(**data):
    return {"configmaps": [config_map("openshift-config/unsupported-cert-rotation-config", **data)]}


def ingress(message=""):
    upgradeable = condition("Upgradeable", not message, "OperandsNotUpgradeable", message)
    return {"ingresscontrollers": [item("openshift-ingress-operator/default", upgradeable)]}


def console(*existing):
    plugins = [item(name, kind="ConsolePlugin") for name in existing]
    return {"consoles": [settings("Console", plugins=["monitoring-plugin", "odf-console"])], "consoleplugins": plugins}


def finalizers(*names):
    config = item("pids", metadata={"finalizers": list(names)})
    return {"containerruntimeconfigs": [config], "machineconfigs": [item("99-worker-generated-containerruntime")]}


def bundle(name, text):
    return {"configmaps": [config_map(name, **{"ca-bundle.crt": text})]}


def route(**tls):
    return {"routes": [item("shop/web", spec={"tls": tls})]}


def sriov(*names, card="15b3", **selector):
    spec = {"nicSelector": {"pfNames": list(names), **selector}, "nodeSelector": {"sriov": "true"}}
    spec |= {"numVfs": 4, "resourceName": "fast"}
    ports = [{"name": name, "vendor": card, "pciAddress": "0000:3b:00.1"} for name in ("ens7f1", "eno12409", "fast0")]
    return {
        "sriovnetworknodepolicies": [item("sriov/fast", kind="SriovNetworkNodePolicy", spec=spec)],
        "sriovnetworknodestates": [item("sriov/n1", kind="SriovNetworkNodeState", status={"interfaces": ports})],
        **node(labels={"sriov": "true"}),
    }


def virtualization(*methods, **annotations):
    spec, metadata = {"workloadUpdateStrategy": {"workloadUpdateMethods": list(methods)}}, {"annotations": annotations}
    found = item("openshift-cnv/kubevirt-hyperconverged", metadata=metadata, kind="HyperConverged", spec=spec)
    return {"hyperconvergeds": [found]}


def definition(name="vms/a", machine_type="q35", **fields):
    spec = {"template": {"spec": {"domain": {"devices": {}, "machine": {"type": machine_type}}, **fields}}}
    return {"virtualmachines": [item(name, kind="VirtualMachine", spec=spec)]}


IMAGES = {"images": [item("cluster", spec={"additionalTrustedCA": {"name": "registry-cas"}})]}
OAUTH = "openshift-config-managed/oauth-serving-cert"
PATCHED = {"kubevirt.kubevirt.io/jsonpatch": '[{"op": "add", "path": "/spec/configuration/cpuModel", "value": "a"}]'}
CASES = {
    "monitoring_config": ("4.17 to 4.18", monitoring("grafana: {}\n"), monitoring("prometheusK8s: {retention: 1d}\n")),
    "monitoring_reserved_label": (
        "4.19 to 4.20",
        monitoring("prometheusK8s: {externalLabels: {cluster: a}}"),
        monitoring("prometheusK8s: {externalLabels: {cluster_name: a}, nodeSelector: {cluster: a}}"),
    ),
    "monitoring_prometheus_adapter": (
        "4.22 to 5.0",
        monitoring("k8sPrometheusAdapter: {}"),
        monitoring("k8sPrometheusAdapter:\nmetricsServer: {}"),
        ["4.22.1", "5.0"],
    ),
    "unsupported_overrides": (FIRST_HOP, overrides({"apiServerArguments": {"v": ["8"]}}), overrides(None)),
    "cert_rotation_override": (FIRST_HOP, rotation(base="30s"), rotation(base="")),
    "operator_unmanaged": (
        FIRST_HOP,
        dns("Unmanaged"),
        dns("Managed") | {"consoles": [settings("Console", managementState="Removed")]},
    ),
    "router_service_edited": (FIRST_HOP, ingress(EDITED_SERVICE), ingress(NO_ALTERNATIVE_NAME)),
    "ingress_certificate": (FIRST_HOP, ingress(NO_ALTERNATIVE_NAME), ingress(EDITED_SERVICE)),
    "route_certificate": (
        "4.15 to 4.16",
        route(certificate=pem(sha1=True)),
        route(certificate=pem(), caCertificate=pem("Example CA", sha1=True)),
        TO_4_16,
    ),
    "oauth_certificate": (STALL, bundle(OAUTH, pem(days=-1)), bundle(OAUTH, pem() + pem("Old root", days=-1))),
    "trusted_ca": (STALL, IMAGES, IMAGES | {"configmaps": [config_map("openshift-config/registry-cas")]}),
    "console_plugin_missing": (
        STALL,
        console("monitoring-plugin"),
        console("monitoring-plugin", "odf-console"),
        TO_4_19,
    ),
    "runtime_config_finalizer": (
        STALL,
        finalizers("99-worker-generated-containerruntime-1"),
        finalizers("99-worker-generated-containerruntime"),
        ["4.16.9", "4.17.20"],
    ),
    "mellanox_rename": ("4.12 to 4.13", sriov("ens7f1"), sriov("ens7f1", card="8086"), TO_4_13),
    "vm_workload_updates": (
        ADVICE,
        virtualization("LiveMigrate") | pool("worker", paused=True),
        virtualization("LiveMigrate") | pool("worker"),
    ),
    "virtualization_jsonpatch": (ADVICE, virtualization(**PATCHED), virtualization(**{"deployOVS": "false"})),
    "vm_machine_type": (
        ADVICE,
        definition(machine_type="pc-q35-rhel8.6.0"),
        definition(machine_type="pc-q35-rhel9.2.0"),
    ),
}
