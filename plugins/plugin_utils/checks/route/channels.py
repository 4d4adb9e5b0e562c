"""Update channels: which to ask for, and which to name for a hop."""

import re
from collections.abc import Collection

from ...base.releases import facts
from ...base.versions import Release, Upgrade, release_name
from ...cluster.kinds.cluster_version import CHANNEL as FIELD
from ...cluster.kinds.cluster_version import VERSION, cluster_version
from ...model import edits
from ...model.findings import Change
from ...model.snapshot import Snapshot

# The most cautious first. An EUS channel has the same releases as the stable one.
CAUTION = {"stable": 0, "eus": 0, "fast": 1, "candidate": 2}
CHANNEL = re.compile(rf"({'|'.join(CAUTION)})-(\d{{1,2}})\.(\d{{1,3}})")


def family(channel: str) -> str:
    return match[1] if (match := CHANNEL.fullmatch(channel)) else "stable"


def last_release(channel: str) -> Release | None:
    """None for a name that is not Red Hat's, as OKD's are not."""
    return (int(match[2]), int(match[3])) if (match := CHANNEL.fullmatch(channel)) else None


def is_bolder(channel: str, own: str) -> bool:
    return CAUTION[family(channel)] > CAUTION[family(own)]


def for_control_plane_only(own: str, having: Collection[str], upgrade: Upgrade) -> str:
    """The EUS channel that Red Hat's procedure asks for. `having` are those with the cluster's release, if known."""
    end = upgrade.target.release
    name = f"eus-{release_name(end)}"
    is_due = facts(upgrade.start).is_eus and facts(end).is_eus and upgrade.is_minor and last_release(own) is not None
    return name if is_due and not is_bolder(own, name) and name in (having or [name]) else ""


def of_release(own: str, release: Release) -> str:
    """The channel like the cluster's own that ends with this minor release."""
    if own and not last_release(own):
        return own
    kind = "stable" if family(own) == "eus" and not facts(release).is_eus else family(own)
    return f"{kind}-{release_name(release)}"


def leading_to(own: str, release: Release) -> str:
    """By the names alone. The cluster's own channel will do if it reaches that far."""
    return own if (last_release(own) or (0, 0)) >= release else of_release(own, release)


def to_ask(own: str, upgrade: Upgrade) -> list[str]:
    """Each has the minor release before its own, so together they have every hop."""
    return list(dict.fromkeys(of_release(own, release) for release in (*upgrade.path[1:], upgrade.target.release)))


def best(own: str, candidates: Collection[str], of_all_hops: Collection[str]) -> str:
    """The one that asks for the least change, and the fewest changes."""

    def rank(channel: str) -> tuple[object, ...]:
        boldness = CAUTION[family(channel)] if is_bolder(channel, own) else 0
        is_alike = family(channel) == family(own)
        return (
            boldness,
            channel not in of_all_hops,
            channel != own,
            not is_alike,
            last_release(channel) or (0, 0),
            channel,
        )

    return min(candidates, key=rank)


def change_to(snapshot: Snapshot, channel: str) -> Change:
    version, description = cluster_version(snapshot), f"Change the channel to {channel}"
    return edits.set_fields("channel", description, snapshot, VERSION, version.editable, {FIELD: channel})
