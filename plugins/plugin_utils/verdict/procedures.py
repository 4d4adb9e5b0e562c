"""Where Red Hat says what to do about a rule's fault."""

import re

DOCS = "https://github.com/openshift/openshift-docs/blob/main/"
PAGES = {
    "admin_ack": "modules/update-preparing-ack.adoc",
    "cgroup_v1": "modules/nodes-clusters-cgroups-2.adoc",
    "cloud_credentials": "updating/preparing_for_updates/preparing-manual-creds-update.adoc",
    "csr_pending": "modules/installation-approve-csrs.adoc",
    "image_pruner": "modules/pruning-images.adoc",
    "ingress_certificate": "modules/nw-ingress-setting-a-custom-default-certificate.adoc",
    "known_risk": "modules/update-conditional-updates.adoc",
    "kuryr": "modules/nw-kuryr-migration.adoc",
    "olm_bundle_unpack": "modules/olm-refresh-subs.adoc",
    "olm_max_version": "modules/olm-preparing-upgrade.adoc",
    "openshift_sdn": "modules/nw-ovn-kubernetes-live-migration.adoc",
    "pool_paused": "modules/update-using-custom-machine-config-pools-unpause.adoc",
    "removed_api": "modules/update-preparing-evaluate-apirequestcount-workloads.adoc",
    "rhel_workers": "updating/preparing_for_updates/updating-cluster-prepare-past-4-18.adoc",
    "target_not_offered": "modules/update-upgrading-cli.adoc",
    "update_stuck": "updating/troubleshooting_updates/gathering-data-cluster-update.adoc",
}
IS_A_PROCEDURE = re.compile(r"https://github\.com/(openshift/(openshift-docs|runbooks)|okd-project/okd-web)/blob/")


def procedure_of(rule: str, source: str) -> str | None:
    if rule in PAGES:
        return DOCS + PAGES[rule]
    return source if IS_A_PROCEDURE.match(source) else None
