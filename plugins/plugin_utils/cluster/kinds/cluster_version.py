"""The ClusterVersion, and a known risk in the form that it shares with the update service and the graph data."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...base.conditions import Condition, condition_of, conditions_in, of_type
from ...base.objects import Json, dig
from ...base.text import first_line
from ...base.versions import Version
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ...model.variables import LOGIN_IN_URL
from .common import CONFIG_API, Editable, editable_fields

ALWAYS, PROMQL = "Always", "PromQL"


class Matcher(NamedTuple):
    type: str
    query: str = ""


class Risk(NamedTuple):
    name: str
    message: str
    url: str
    matchers: tuple[Matcher, ...]

    @property
    def description(self) -> str:
        return f"{self.message} {self.url}".strip()


def risk_of(fields: Json) -> Risk:
    name, message, url = (" ".join(str(fields.get(key) or "").split()) for key in ("name", "message", "url"))
    matchers = tuple(
        Matcher(str(rule["type"]), str(dig(rule, "promql", "promql", default="")))
        for rule in fields.get("matchingRules") or ()
    )
    return Risk(name, first_line(message, 1000), url, matchers)


OVERRIDES, CHANNEL = ("spec", "overrides"), ("spec", "channel")
Refusal = Literal["", "backup", "backup_failed", "download", "precondition", "invalid"]
"""Up to 4.14, `backup` is the normal first answer to a minor update: it is what makes the etcd operator take one."""
FAILED_PRECONDITION = re.compile(r'Precondition "(\w+)" failed because of "(\w*)"')
# The cluster lists it among the others, though it only warns.
ONLY_WARNS = "ClusterVersionRecommendedUpdate"


class PastUpdate(NamedTuple):
    version: str
    is_complete: bool
    image: str = ""
    started: str = ""
    completed: str = ""


class Offer(NamedTuple):
    image: str = ""
    channels: tuple[str, ...] = ()


class ConditionalUpdate(NamedTuple):
    recommended: Condition
    risks: dict[str, Risk]

    @property
    def held_against(self) -> tuple[str, ...]:
        """The risks that apply, or could not be evaluated. The message has the URL of each, and of no other."""
        if self.recommended.reason in self.risks:
            return (self.recommended.reason,)
        said = self.recommended.message.split()
        return tuple(name for name, risk in self.risks.items() if risk.url in said) or tuple(self.risks)


@dataclass(frozen=True, kw_only=True)
class ClusterVersion(Editable):
    history: tuple[PastUpdate, ...] = ()
    """The newest first."""
    overrides: tuple[Json, ...] = ()
    requested: str = ""
    """An update that was asked for and has not begun: its version, or its image where only that is known."""
    requested_image: str = ""
    channel: str = ""
    channels: tuple[str, ...] = ()
    """Those that have the cluster's release."""
    architecture: str = ""
    upstream: str = ""
    """The update service, where it is not the default one."""
    has_signature_stores: bool = False
    offers: dict[str, Offer] = field(default_factory=dict)
    """By version, the available and the conditional updates."""
    available_updates: tuple[str, ...] = ()
    conditional_updates: dict[str, ConditionalUpdate] = field(default_factory=dict)

    @property
    def is_updating(self) -> bool:
        return any(not update.is_complete for update in self.history[:1])

    @property
    def is_installing(self) -> bool:
        """A cluster that was updated before its installation had completed has a second entry."""
        return len(self.history) == 1 and self.is_updating

    @property
    def rolled_back_from(self) -> PastUpdate | None:
        """The newer release that the cluster ran, or had begun to run, before its latest entry."""
        versions = [Version.find(past.version) for past in self.history[:2]]
        latest, before = (*versions, None, None)[:2]
        return self.history[1] if latest and before and latest.precedes(before) else None

    @property
    def has_accepted(self) -> bool:
        """The request, a few seconds before the history shows it. The condition was True for the old release too."""
        accepted = self.condition("ReleaseAccepted")
        version, image = _release_in(accepted.message)
        is_named = image == self.requested_image if self.requested_image else version == self.requested
        return bool(self.requested) and accepted.is_true and is_named

    @property
    def waiting_request(self) -> str:
        """The cluster retries it, so it starts by itself once nothing blocks it."""
        return "" if self.has_accepted else self.requested

    @property
    def refusal(self) -> Condition:
        """Why the request does not begin. The refusal of an earlier request stands until this one has been judged."""
        invalid, accepted = self.condition("Invalid"), self.condition("ReleaseAccepted")
        if self.requested and invalid.is_true:
            return invalid
        version, image = _release_in(accepted.message)
        is_stale = (
            (image != self.requested_image) if image and self.requested_image else version not in ("", self.requested)
        )
        return accepted if self.requested and accepted.is_false and not is_stale else Condition()

    @property
    def kind_of_refusal(self) -> Refusal:
        if not (refusal := self.refusal):
            return ""
        if refusal.reason != "PreconditionChecks":
            return "invalid" if refusal.type == "Invalid" else "download"
        failed = {name: reason for name, reason in FAILED_PRECONDITION.findall(refusal.message) if name != ONLY_WARNS}
        if list(failed) != ["EtcdRecentBackup"]:
            return "precondition"
        return "backup_failed" if failed["EtcdRecentBackup"] == "UpgradeBackupFailed" else "backup"

    @property
    def loading(self) -> str:
        """A release whose request has been withdrawn, and that the cluster has yet to give up for its own."""
        version, image = _release_in(self.condition("ReleaseAccepted").message)
        own = next(iter(self.history), PastUpdate("", False))
        is_other = image != own.image if image and own.image else version != own.version
        return (version or image) if is_other and not self.requested else ""


def view_of(item: Json) -> ClusterVersion:
    status = item.get("status") or {}
    return ClusterVersion(
        **editable_fields(item, OVERRIDES, CHANNEL),
        history=tuple(map(_past_update, status.get("history") or ())),
        overrides=tuple(map(dict, dig(item, *OVERRIDES, default=()))),
        requested=requested_in(item),
        requested_image=str(dig(item, "spec", "desiredUpdate", "image", default="")),
        channel=str(dig(item, "spec", "channel", default="")),
        channels=tuple(map(str, dig(status, "desired", "channels", default=()))),
        architecture=_architecture(item),
        upstream=LOGIN_IN_URL.sub("://", str(dig(item, "spec", "upstream", default=""))).partition("?")[0],
        has_signature_stores=bool(dig(item, "spec", "signatureStores")),
        offers={
            str(offer.get("version")): Offer(
                str(offer.get("image") or ""), tuple(map(str, offer.get("channels") or ()))
            )
            for offer in offered_in(item)
        },
        available_updates=tuple(str(update.get("version")) for update in status.get("availableUpdates") or ()),
        conditional_updates={
            str(dig(update, "release", "version")): _conditional(update)
            for update in status.get("conditionalUpdates") or ()
        },
    )


def requested_in(item: Json) -> str:
    """See `ClusterVersion.requested`. The request stays in the spec when its update is over."""
    wanted, desired = dig(item, "spec", "desiredUpdate", default={}), dig(item, "status", "desired", default={})
    version, image = wanted.get("version"), wanted.get("image")
    is_pending = (
        (version and version != desired.get("version"))
        or (image and image != desired.get("image", image if version else None))
        or (wanted.get("architecture") == "Multi" and _architecture(item) not in ("", "multi"))
    )
    return str(version or _version_of(image, item) or image or desired.get("version")) if is_pending else ""


def offered_in(item: Json) -> list[Json]:
    conditional = (update.get("release") or {} for update in dig(item, "status", "conditionalUpdates", default=()))
    return [*dig(item, "status", "availableUpdates", default=()), *conditional]


def _version_of(image: str | None, item: Json) -> str:
    """`oc adm upgrade --to-image` leaves the version empty."""
    known = [(offer.get("version"), offer.get("image")) for offer in offered_in(item)]
    known.append(_release_in(condition_of(item, "ReleaseAccepted").message))
    tag = Version.find(str(image).rpartition(":")[2])
    return str(next((version for version, its_image in known if version and its_image == image), tag or ""))


def _release_in(message: str) -> tuple[str, str]:
    """The version and the image that a message of ReleaseAccepted is about."""
    named = re.search(r'version="([^"]*)" image="([^"]*)"', message)
    return (named[1], named[2]) if named else ("", "")


def _architecture(item: Json) -> str:
    loaded = re.search(r'architecture="(\w+)"', condition_of(item, "ReleaseAccepted").message)
    return str(dig(item, "status", "desired", "architecture") or (loaded[1] if loaded else "")).lower()


def _past_update(entry: Json) -> PastUpdate:
    version, *others = (str(entry.get(key) or "") for key in ("version", "image", "startedTime", "completionTime"))
    return PastUpdate(version, entry.get("state") == "Completed", *others)


def _conditional(update: Json) -> ConditionalUpdate:
    risks = {risk.name: risk for risk in map(risk_of, update.get("risks") or ())}
    return ConditionalUpdate(of_type(conditions_in(update), "Recommended"), risks)


VERSION = Resource("the cluster version", (f"{CONFIG_API}/clusterversions",), "version", optional=True, keep=view_of)


def cluster_version(snapshot: Snapshot) -> ClusterVersion:
    """An empty one where the cluster has none."""
    return snapshot.one(VERSION) or ClusterVersion(name="version", editable={})
