"""The namespaces of OpenShift's own release. Add-ons such as openshift-gitops share their prefix."""

_NAMES = """
    apiserver authentication catalogd cloud-controller-manager cloud-credential cloud-network-config-controller
    cloud-platform-infra cluster-api cluster-csi-drivers cluster-machine-approver cluster-node-tuning cluster-olm
    cluster-samples cluster-storage cluster-version config config-managed console console-user-settings
    controller-manager dns etcd frr-k8s host-network image-registry infra ingress ingress-canary insights kni-infra
    kube-apiserver kube-controller-manager kube-proxy kube-scheduler kube-storage-version-migrator kubevirt-infra
    kuryr machine-api machine-config manila-csi-driver marketplace monitoring multus network network-console
    network-diagnostics network-node-identity node nutanix-infra oauth-apiserver openstack-infra operator-controller
    operator-lifecycle-manager ovirt-infra ovn-kubernetes route-controller-manager sdn service-ca
    user-workload-monitoring vsphere-infra
"""
_NAMESPACES = {f"openshift-{name}" for name in _NAMES.split()}


def is_payload(namespace: str) -> bool:
    """A component's operator has a namespace of its own beside the component's."""
    return namespace.removesuffix("-operator") in _NAMESPACES
