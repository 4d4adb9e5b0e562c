"""Where a disconnected cluster would get the release of its next hop from."""

import re
from functools import cached_property
from typing import Any

from ...base.objects import Json
from ...base.versions import Version
from ...cluster.kinds import mirrors
from ...cluster.kinds.mirrors import MIRRORS, PROVIDERS_MIRROR, RELEASES
from ...model import variables
from ...model.reads import Images, Pulled, Reads, Resource
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name
from . import known_updates
from .known_updates import KnownUpdates
from .route import route_of

CHECK, PULL_SECRET = "remediation_check_mirror", "remediation_pull_secret"
OPTIONS = by_name(
    Variable(
        CHECK,
        variables.boolean,
        False,
        "[Ask the mirror](disconnected.md#release_not_mirrored) for the release",
        "files",
    ),
    Variable(
        PULL_SECRET,
        variables.text,
        "",
        "The file with the mirror's login",
        "files",
        if_unset="The logins that `oc` finds",
    ),
)
SIGNATURE_LABEL = "release.openshift.io/verification-signatures"
# The reasons of RetrievedUpdates=False that say that the update service was asked, and gave no usable answer.
UNANSWERED = ("RemoteFailed", "ResponseFailed", "ResponseInvalid")
IN_TAGS = {"amd64": "x86_64", "arm64": "aarch64"}


def _signed(config_map: Json) -> list[str] | None:
    if SIGNATURE_LABEL not in (config_map["metadata"].get("labels") or {}):
        return None
    keys = (re.match(r"sha256-([0-9a-f]{64})", key) for key in config_map.get("binaryData") or ())
    return [f"sha256:{key[1]}" for key in keys if key]


SIGNATURES = Resource(
    "the release signatures",
    ("/api/v1/namespaces/openshift-config-managed/configmaps",),
    keep=_signed,
    selector=SIGNATURE_LABEL,
)
RESOURCES: tuple[Resource[Any], ...] = (*MIRRORS, SIGNATURES)


def _signature_tag(repository: str, digest: str) -> str:
    return f"{repository}:{digest.replace(':', '-')}.sig"


class MirroredRelease:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, updates = snapshot, KnownUpdates(snapshot)
        self.version = updates.version
        self.hop, *self.later_hops = route_of(snapshot, updates).hops
        self.release = Version.parse(self.hop.end)
        self.is_checked = bool(snapshot.options[CHECK])
        self.rules = [rule for kind in MIRRORS for rules in snapshot.items(kind) for rule in rules]
        self.components = mirrors.components_of(self.release.release[0])
        self._signed = mirrors.signed_in(self.release.release)
        is_requested = self.release.covers(Version.find(self.version.requested))
        self.image = (self.version.requested_image if is_requested else "") or self.hop.image
        running = mirrors.repository_of(next((past.image for past in self.version.history), ""))
        self._own_repository = "" if running.startswith(("quay.io/", "registry.ci.")) else running

    @cached_property
    def repositories(self) -> list[str]:
        """Those that may hold the release image. With no rule, an update can name the mirror itself."""
        named = mirrors.repository_of(self.image) or RELEASES
        direct = self._own_repository if named == RELEASES else named
        return mirrors.mirrors_of(self.rules, named) or [direct] * bool(direct)

    @property
    def _rules_of_releases(self) -> list[mirrors.MirrorRule]:
        sources = (RELEASES, mirrors.components_of(self._snapshot.upgrade.version.release[0]))
        return [rule for source in sources for rule in mirrors.in_force(self.rules, source)]

    @property
    def has_mirror(self) -> bool:
        return bool(self._rules_of_releases)

    @property
    def is_providers(self) -> bool:
        return any(PROVIDERS_MIRROR.match(mirror) for rule in self._rules_of_releases for mirror in rule.mirrors)

    @property
    def _asks_red_hat(self) -> bool:
        upstream = self.version.upstream
        return not upstream or bool(re.match(r"https://([\w.-]+\.)?openshift\.(com|org)/", upstream))

    @property
    def reaches_red_hat(self) -> bool:
        """An update service that does not know the cluster's release has still answered."""
        retrieved = self.version.condition("RetrievedUpdates")
        return self._asks_red_hat and (retrieved.is_true or retrieved.reason == "VersionNotFound")

    @property
    def is_disconnected(self) -> bool:
        """False where nothing tells: a cluster with no channel does not try to reach its update service."""
        if self.reaches_red_hat:
            return False
        is_unanswered = self.version.condition("RetrievedUpdates").reason in UNANSWERED
        # Only a cluster that cannot fetch signatures is given them by hand.
        return is_unanswered or not self._asks_red_hat or any(self._snapshot.items(SIGNATURES))

    @property
    def needs_sigstore(self) -> bool:
        """Whether the nodes would pull a signed image from a mirror. They then look for its signature there too."""
        if self.components in self._signed and mirrors.mirrors_of(self.rules, self.components):
            return True
        return RELEASES in self._signed and bool(self.repositories)

    @property
    def depends_on_mirror(self) -> bool:
        """A connected cluster falls back on the source, unless it is told not to."""
        is_exclusive = any(rule.is_exclusive for rule in self._rules_of_releases)
        return self.is_checked or is_exclusive or (self.has_mirror and not self.reaches_red_hat)

    def _images(self, names: list[str], are_releases: bool = False) -> Images:
        own = known_updates.architecture(self._snapshot)
        platform = f"linux/{'amd64' if own == 'multi' else own}"
        return Images("the mirror", tuple(names), platform, self._snapshot.options[PULL_SECRET], are_releases)

    @property
    def _release_images(self) -> Images:
        own, digest = known_updates.architecture(self._snapshot), self.image.partition("@")[2]
        suffix = f"@{digest}" if digest else f":{self.hop.end}-{IN_TAGS.get(own, own)}"
        is_known = self.is_checked and (digest or self.release.patch is not None)
        return self._images([name + suffix for name in self.repositories] if is_known else [], are_releases=True)

    def release_answers(self) -> list[Pulled]:
        return self._snapshot.items(self._release_images) if self._release_images.names else []

    @property
    def pulled(self) -> Pulled | None:
        return next((answer for answer in self.release_answers() if not answer.failure), None)

    @property
    def digest(self) -> str:
        return self.image.partition("@")[2] or (self.pulled.digest if self.pulled else "")

    @property
    def _sigstore_tags(self) -> Images:
        is_asked = self.pulled and RELEASES in self._signed
        return self._images([_signature_tag(name, self.digest) for name in self.repositories if is_asked])

    def sigstore_answers(self) -> list[Pulled]:
        return self._snapshot.items(self._sigstore_tags) if self._sigstore_tags.names else []

    @cached_property
    def _places(self) -> dict[str, list[str]]:
        """By component, its name in each of its mirrors."""
        return {
            name: [
                f"{m}@{image.partition('@')[2]}" for m in mirrors.mirrors_of(self.rules, mirrors.repository_of(image))
            ]
            for name, image in (self.pulled.components if self.pulled else {}).items()
        }

    @cached_property
    def _signature_places(self) -> dict[str, list[str]]:
        if self.components not in self._signed:
            return {}
        return {name: [_signature_tag(*place.split("@")) for place in own] for name, own in self._places.items()}

    def _by_mirror(self, places: dict[str, list[str]]) -> list[Images]:
        """One for each mirror, so that one that is down does not hide what another has."""
        by_mirror: dict[str, dict[str, None]] = {}
        for place in (place for own in places.values() for place in own):
            by_mirror.setdefault(mirrors.repository_of(place), {})[place] = None
        return [self._images(list(names)) for names in by_mirror.values()]

    def _answers(self, places: dict[str, list[str]]) -> dict[str, list[Pulled]]:
        answers = {pulled.name: pulled for read in self._by_mirror(places) for pulled in self._snapshot.items(read)}
        return {name: [answers[place] for place in own] for name, own in places.items()}

    def component_answers(self) -> dict[str, list[Pulled]]:
        return self._answers(self._places)

    def component_sigstore_answers(self) -> dict[str, list[Pulled]]:
        return self._answers(self._signature_places)

    def reads(self) -> Reads:
        if not self.reaches_red_hat:
            yield SIGNATURES
        if self._release_images.names:
            yield self._release_images
            components = (*self._by_mirror(self._places), *self._by_mirror(self._signature_places))
            yield from (read for read in (self._sigstore_tags, *components) if read.names)
