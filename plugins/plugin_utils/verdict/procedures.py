"""Where the published documentation says what to do about a rule's fault."""

import re
from typing import NamedTuple

from ..base.versions import Release, Upgrade, release_name

RED_HAT = "https://docs.redhat.com/en/documentation/openshift_container_platform"
OKD = "https://docs.okd.io"
OLDEST: Release = (4, 14)
"""The guide to updating got its present layout then."""
NEWEST: Release = (4, 22)
"""The last release that is known to be published. Only a cluster that runs a later one gets a later link."""


class Page(NamedTuple):
    """The link is to the guide as one page, because chapters are renamed more often than anchors."""

    guide: str
    anchor: str
    since: Release = OLDEST
    only_in: Release | None = None
    is_of_next: bool = False
    """The guide of the release that the update goes to has it."""
    okd: str = ""
    """Its path on OKD's site, where OKD is known to publish it."""


UPDATING = "updating_clusters"
CLI = "updating/updating_a_cluster/updating-cluster-cli"
PREPARING = Page(
    UPDATING, "updating-cluster-prepare", is_of_next=True, okd="updating/preparing_for_updates/updating-cluster-prepare"
)
PAGES = {
    "admin_ack": PREPARING,
    "boot_images_aws_gcp": Page(
        "machine_configuration", "mco-update-boot-images-disable_machine-configs-configure", since=(4, 21)
    ),
    "cgroup_v1": Page("nodes", "nodes-clusters-cgroups-2_nodes-cluster-cgroups-2", only_in=(4, 18)),
    "cloud_credentials": Page(UPDATING, "preparing-manual-creds-update"),
    "csr_pending": Page("machine_management", "installation-approve-csrs_adding-bare-metal-compute-user-infra"),
    "gateway_api_crds": Page(
        UPDATING, "nw-ingress-gateway-api-manage-succession_updating-cluster-prepare", only_in=(4, 19)
    ),
    "image_pruner": Page("building_applications", "pruning-images_pruning-objects"),
    "ingress_certificate": Page(
        "networking_operators", "nw-ingress-setting-a-custom-default-certificate_configuring-ingress", since=(4, 19)
    ),
    "kernel_module": Page(UPDATING, "kmm-preflight-validation"),
    "known_risk": Page(UPDATING, "updating-cluster-cli", okd=CLI),
    "kuryr": Page("networking", "migrate-from-kuryr-sdn", only_in=(4, 14)),
    "machine_health_check": Page(UPDATING, "machine-health-checks-pausing_updating-cluster-cli", okd=CLI),
    "olm_bundle_unpack": Page("operators", "olm-refresh-subs_olm-deleting-operators-from-a-cluster"),
    "olm_catalog_pinned": Page("operators", "olm-catalogsource-image-template_olm-understanding-olm"),
    "olm_max_version": Page("operators", "olm-upgrading-operators"),
    "openshift_sdn": Page(
        "networking", "nw-ovn-kubernetes-live-migration-about_migrate-from-openshift-sdn", only_in=(4, 16)
    ),
    "operator_unmanaged": Page("architecture", "unmanaged-operators_architecture-installation"),
    "pool_paused": Page(UPDATING, "update-using-custom-machine-config-pools"),
    "removed_api": PREPARING,
    "rhel_workers": Page(UPDATING, "updating-cluster-prepare-past-4-18", only_in=(4, 18)),
    "target_not_offered": Page(UPDATING, "update-upgrading-cli_updating-cluster-cli", okd=CLI),
    "update_stuck": Page(
        UPDATING, "gathering-data-cluster-update", okd="updating/troubleshooting_updates/gathering-data-cluster-update"
    ),
    "vm_workload_updates": Page("virtualization", "upgrading-virt"),
}
IS_A_PROCEDURE = re.compile(r"https://github\.com/(openshift/runbooks|okd-project/okd-web)/blob/")
"""These are Markdown, which reads well where it is."""


def procedure_of(rule: str, source: str, upgrade: Upgrade, hop_end: Release | None = None) -> str | None:
    """For the cluster's own release, or else for the nearest that has the page."""
    if not (page := PAGES.get(rule)):
        return source if IS_A_PROCEDURE.match(source) else None
    wanted = own = upgrade.start
    if page.is_of_next:
        wanted = max(own, min(hop_end or upgrade.after(own), NEWEST))
    release = release_name(page.only_in or max(wanted, page.since))
    if upgrade.is_okd and page.okd:
        return f"{OKD}/{release}/{page.okd}.html#{page.anchor}"
    return f"{RED_HAT}/{release}/html-single/{page.guide}/index#{page.anchor}"
