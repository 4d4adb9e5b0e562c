"""What it takes to request one hop: its channel, its image, and a waiver for each risk."""

from dataclasses import replace

from ...base.errors import RemediationError
from ...base.text import listing
from ...cluster.kinds.cluster_version import ClusterVersion
from ...model.course import CONTROL_PLANE_ONLY, final_target
from ...model.snapshot import Snapshot
from ...model.waivers import WAIVERS, Waiver, waiver_of
from . import channels
from .known_updates import KnownUpdates
from .route import route_of
from .update_graph import UPDATE_GRAPH

RISK_RULE = "known_risk"
"""Under which a risk is waived."""


def gets_offers(version: ClusterVersion) -> bool:
    """A cluster in a channel that lacks its release has an update service too."""
    retrieved = version.condition("RetrievedUpdates")
    return bool(version.channel) and (not retrieved.is_false or retrieved.reason == "VersionNotFound")


def channel_for(snapshot: Snapshot, planned: str) -> str:
    """The channel to change to. Empty where the present one will do, or where no other can help."""
    updates = KnownUpdates(snapshot)
    version = updates.version
    wanted = (
        [] if str(snapshot.upgrade.target) in version.offers else [planned, route_of(snapshot, updates).hops[0].channel]
    )
    if snapshot.options.get(CONTROL_PLANE_ONLY):
        whole = replace(snapshot.upgrade, target=final_target(snapshot))
        wanted.insert(0, channels.for_control_plane_only(version.channel, version.channels, whole))
    # As oc does, it takes only a channel that has the cluster's present release.
    channel = next((name for name in wanted if name and name in (version.channels or [name])), "")
    return channel if gets_offers(version) and channel != version.channel else ""


def image_of(snapshot: Snapshot) -> str:
    """Raises where the hop must not be requested. This holds whichever rules were skipped."""
    updates, stop = KnownUpdates(snapshot), str(snapshot.upgrade.target)
    version = updates.version
    if stop not in version.offers and version.condition("RetrievedUpdates").is_true:
        raise RemediationError(
            f"The cluster is not offered {stop} in the channel {version.channel}. "
            f"The cluster is offered {listing(version.offers) or 'no update'}."
        )
    if stop not in updates.onward(updates.start) or not (image := updates.release(stop).image):
        raise RemediationError(
            f"The cluster gets no offer of {stop}, and no update graph shows that update and its image. "
            f"Save the graph on a connected machine, and name its files in {UPDATE_GRAPH}."
        )
    if stop not in version.offers and updates.is_of_other_images:
        raise RemediationError(
            f"The update graph has another image for {updates.start} than the cluster runs, so its image for {stop} "
            "may be of another architecture. Save the graph again, for this cluster's architecture."
        )
    if risks := _unwaived(snapshot, updates, stop):
        objects = listing(f"{stop}/{risk}" for risk in risks)
        raise RemediationError(
            f"The update to {stop} is not recommended for this cluster. Choose another release, or accept each of its "
            f"risks in {WAIVERS}, under the rule {RISK_RULE}: {objects}"
        )
    return image


def _unwaived(snapshot: Snapshot, updates: KnownUpdates, stop: str) -> list[str]:
    if offer := updates.version.conditional_updates.get(stop):
        risks = [] if offer.recommended.is_true else list(offer.held_against) or ["unnamed"]
    else:
        risks = [risk.name for risk in updates.open_risks(updates.start, stop) if updates.applies(risk) is not False]
    waivers = [waiver for waiver in Waiver.all_in(snapshot.options) if not waiver.expired]
    return [risk for risk in risks if not waiver_of(waivers, RISK_RULE, stop, [risk])]


def why_oc_would_refuse(version: ClusterVersion) -> str:
    """The request is written directly, so the client's own checks are repeated here."""
    for kind in ("Invalid", "Failing", "Progressing"):
        if (found := version.condition(kind)).is_true:
            return " ".join(found.as_evidence())
    return ""
