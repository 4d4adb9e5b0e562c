"""A custom or mirrored operator catalog keeps its image when the cluster moves to the next minor release."""

import re
from collections.abc import Iterator

from ..toolkit import Explained, Finding, Json, Snapshot, Upgrade, kubernetes_minor, release_name, releases
from .subscriptions import CATALOG_SOURCES, CatalogSource

DEFAULTS = ("redhat-operators", "certified-operators", "community-operators", "redhat-marketplace")
OF_A_RELEASE = re.compile(r":v?(\d)\.(\d{1,2})(?:-[\w.-]+)?(?:@.*)?$")
RED_HATS_INDEX = re.compile(r"(operator|marketplace)-index[:@]")


class OlmCatalogPinned(Explained):
    id = "olm_catalog_pinned"
    source = "https://github.com/openshift/openshift-docs/blob/main/modules/olm-catalogsource-image-template.adoc"
    effect = "advice"
    impact = (
        "Only the default catalogs are updated with the cluster. "
        "Other catalogs keep offering operators for the old release."
    )
    since = (4, 6)
    resources = (CATALOG_SOURCES,)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.is_minor and super().applies(upgrade, options)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        upgrade = snapshot.upgrade
        minors = ", then ".join(release_name(upgrade.after(release)) for release in upgrade.path)
        for catalog in snapshot.items(CATALOG_SOURCES):
            if not (catalog.follows_release or _is_default(catalog)) and _stays_behind(catalog.image, upgrade):
                evidence = [f"CatalogSource {catalog.key} has spec.image: {catalog.image}"]
                remedy = f"Get or mirror this catalog's image for {minors}, and change spec.image after each update."
                yield Finding(
                    object=catalog.key,
                    summary="The catalog will stay on the old release.",
                    evidence=evidence,
                    changes=[],
                    remedy=remedy,
                )


def _is_default(catalog: CatalogSource) -> bool:
    """Older releases do not mark theirs."""
    is_named = catalog.namespace == "openshift-marketplace" and catalog.name in DEFAULTS
    return is_named and catalog.image.startswith("registry.redhat.io/redhat/") and "@" not in catalog.image


def _stays_behind(image: str, upgrade: Upgrade) -> bool:
    is_red_hats = bool(RED_HATS_INDEX.search(image))
    if not (tag := OF_A_RELEASE.search(image)):
        return is_red_hats and "@" in image
    release = int(tag[1]), int(tag[2])
    is_openshifts = release in releases.TABLE or release > releases.newest_studied()
    is_close = is_openshifts and kubernetes_minor(release) >= kubernetes_minor(upgrade.start) - 2
    # Another vendor's tag may be its product's version, unless it is close to the cluster's.
    return release < upgrade.target.release and (is_red_hats or is_close)


RULE = OlmCatalogPinned()
