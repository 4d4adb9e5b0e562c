"""A vSphere cluster has a CSI driver that is not OpenShift's own."""

from collections.abc import Iterator

from ..toolkit import Explained, Finding, Json, Reads, Resource, Snapshot, annotations_of, dig
from ..views import INFRASTRUCTURE, Infrastructure

NAME, MANAGED = "csi.vsphere.vmware.com", "csi.openshift.io/managed"
FIRST_TO_REFUSE = (4, 12)


def _is_foreign(driver: Json) -> bool:
    return MANAGED not in annotations_of(driver)


def _is_removed(operator: Json) -> bool:
    return bool(dig(operator, "spec", "managementState") == "Removed")


DRIVER = Resource("csidrivers", ("/apis/storage.k8s.io/v1/csidrivers",), NAME, optional=True, keep=_is_foreign)
OPERATOR = Resource(
    "clustercsidrivers",
    ("/apis/operator.openshift.io/v1/clustercsidrivers",),
    NAME,
    optional=True,
    keep=_is_removed,
    needs="spec",
)


class VsphereCsiDriver(Explained):
    id = "vsphere_csi_driver"
    source = "https://github.com/openshift/vmware-vsphere-csi-driver-operator/blob/release-4.13/pkg/operator/vspherecontroller/checks/check_existing_driver.go"
    effect = "blocks_minor_update"
    lead_time = "days"
    impact = "From 4.12 the storage operator refuses the next minor release until it can install its own driver."
    since = (4, 10)
    resources = (INFRASTRUCTURE, DRIVER, OPERATOR)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield INFRASTRUCTURE
        if _is_vsphere(snapshot):
            yield DRIVER
            yield from [OPERATOR] * bool(snapshot.one(DRIVER))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if _is_vsphere(snapshot) and snapshot.one(DRIVER) and not snapshot.one(OPERATOR):
            yield Finding(
                object=NAME,
                summary="The vSphere CSI driver comes from a third party, and not from OpenShift.",
                evidence=[f"The CSIDriver {NAME} lacks the annotation {MANAGED}."],
                remedy=(
                    "Uninstall the driver as its vendor describes, and delete the CSIDriver. "
                    "Keep the PersistentVolumes and their claims. OpenShift then installs its own driver."
                ),
                gate=max(FIRST_TO_REFUSE, snapshot.upgrade.start),
            )


def _is_vsphere(snapshot: Snapshot) -> bool:
    return (snapshot.one(INFRASTRUCTURE) or Infrastructure()).platform == "VSphere"


RULE = VsphereCsiDriver()
