"""The rules by which nodes pull an image from another place than its name says."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...base.objects import Json, dig
from ...base.releases import Release, facts
from ...model.reads import Resource
from .common import CONFIG_API

PUBLISHER = "quay.io/openshift-release-dev"
RELEASES = f"{PUBLISHER}/ocp-release"
# Azure Red Hat OpenShift pulls from a mirror that Microsoft fills.
PROVIDERS_MIRROR = re.compile(r"arosvc[\w.-]*\.azurecr\.(io|us)(/|$)")


class MirrorRule(NamedTuple):
    source: str
    mirrors: list[str]
    is_exclusive: bool
    """The source itself is never tried."""


def _rules(item: Json) -> list[MirrorRule]:
    entries = dig(item, "spec", "imageDigestMirrors") or dig(item, "spec", "repositoryDigestMirrors") or ()
    return [
        MirrorRule(
            str(entry["source"]),
            [*map(str, entry.get("mirrors") or ())],
            entry.get("mirrorSourcePolicy") == "NeverContactSource",
        )
        for entry in entries
    ]


MIRRORS = tuple(
    Resource(plural, (f"{root}/{plural}",), optional=True, keep=_rules)
    for root, plural in (
        (CONFIG_API, "imagedigestmirrorsets"),
        ("/apis/operator.openshift.io/v1alpha1", "imagecontentsourcepolicies"),
    )
)


def components_of(major: int) -> str:
    return f"{PUBLISHER}/ocp-v{major}.0-art-dev"


def signed_in(release: Release) -> list[str]:
    """The scopes of the ClusterImagePolicy that an OpenShift release brings. Their images must be signed."""
    return [f"{PUBLISHER}/{name}" for name in facts(release).signed]


def repository_of(image: str) -> str:
    return re.sub(r"(:[\w.-]+)?(@.*)?$", "", image, count=1)


def covers(scope: str, repository: str) -> bool:
    if scope.startswith("*."):
        return re.split("[:/]", repository)[0].endswith(scope[1:])
    return f"{repository}/".startswith(f"{scope}/")


def in_force(rules: Iterable[MirrorRule], repository: str) -> list[MirrorRule]:
    """Only those with the most specific source count."""
    covering = [rule for rule in rules if rule.mirrors and covers(rule.source, repository)]
    narrowest = max((rule.source for rule in covering), key=lambda s: (not s.startswith("*"), len(s)), default="")
    return [rule for rule in covering if rule.source == narrowest]


def mirrors_of(rules: Iterable[MirrorRule], repository: str) -> list[str]:
    def rest(source: str) -> str:
        return repository.removeprefix(repository.partition("/")[0] if source.startswith("*.") else source)

    return list(dict.fromkeys(mirror + rest(r.source) for r in in_force(rules, repository) for mirror in r.mirrors))
