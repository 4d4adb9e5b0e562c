"""Pods name images without a registry, which some releases no longer find."""

from collections.abc import Iterator

from ..toolkit import Explained, Finding, Json, Patches, Reads, Resource, Snapshot, Upgrade, dig, exposed_pods, listing
from ..views import CONFIG_API, PODS, Pod

OKD_ON_CENTOS = Patches((4, 16))
QUALIFY = "Ask the pods' owners to put the registry in each image's name, as in docker.io/library/nginx."


def _searches_one_registry(config: Json) -> bool:
    """A short name is then not ambiguous."""
    return len(dig(config, "spec", "registrySources", "containerRuntimeSearchRegistries", default=())) == 1


IMAGE_CONFIG = Resource(
    "images.config", (f"{CONFIG_API}/images",), "cluster", optional=True, keep=_searches_one_registry
)


class ShortImageNames(Explained):
    id = "short_image_names"
    source = "https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.21.1-ShortNameImageReferences.yaml"
    effect = "stalls_update"
    impact = (
        "A pod that cannot pull its image does not come back after a drain, and its PodDisruptionBudget then stops "
        "the update."
    )
    targets = (Patches((4, 21), 0, 2),)
    until = (4, 20)
    resources = (PODS, IMAGE_CONFIG)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        if upgrade.is_okd:
            return upgrade.version.release < OKD_ON_CENTOS.release and bool(OKD_ON_CENTOS.exposure(upgrade))
        return super().applies(upgrade, options)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return upgrade.is_okd or super().cannot_block(upgrade)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield PODS
        if _exposed(snapshot):
            yield IMAGE_CONFIG

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (pods := _exposed(snapshot)) or snapshot.one(IMAGE_CONFIG):
            return
        if snapshot.upgrade.is_okd:
            summary = (
                "Pods name images without a registry. OKD 4.16 looks for such images in Red Hat's registries first."
            )
            remedy = QUALIFY
        else:
            summary = "Pods name images without a registry, and pulling such images can fail after the update."
            remedy = f"{QUALIFY} Or update to a release that has the fix."
        yield exposed_pods.finding(pods, summary, remedy, self.targets, snapshot.upgrade)


def _exposed(snapshot: Snapshot) -> list[tuple[Pod, str]]:
    running = (pod for pod in snapshot.items(PODS) if pod.short_images and not pod.has_ended)
    return [(pod, f"uses {listing(pod.short_images, 3)}") for pod in running]


RULE = ShortImageNames()
