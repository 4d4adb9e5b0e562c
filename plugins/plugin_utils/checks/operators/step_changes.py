"""The changes that take an operator through the steps for one hop."""

from dataclasses import replace
from typing import Any, NamedTuple

from ...base.paths import within
from ...cluster import ownership
from ...cluster.rollout import progress
from ...model import edits
from ...model.details import SwitchChannel, UpdateOperator
from ...model.findings import Change
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from .kinds import APPROVAL, CHANNEL, SUBSCRIPTIONS, Subscription
from .steps import Leg

TIMEOUT = "olm_max_version_timeout"
READS: tuple[Resource[Any], ...] = progress.READS
"""For a change that lasts until the cluster is updated."""
FOR_GOOD = (
    "An operator's update cannot be undone, by restore or by OLM. It can restart the operator's workloads and convert "
    "their data, so read its release notes and back that data up first."
)
HELD = (
    "Until restore, no operator in the namespace is updated automatically. An InstallPlan that OLM makes meanwhile "
    "still needs your approval afterwards."
)


class Fix(NamedTuple):
    changes: list[Change]
    caution: str = FOR_GOOD
    rest: str = ""
    """What the administrator has to do, where the changes stop short."""


def fix_for(snapshot: Snapshot, own: Subscription, leg: Leg, approved: list[str]) -> Fix:
    """`approved` has the names in its namespace that the administrator has approved."""
    if early := leg.early_exit:
        rest = (
            f"No fix is offered, because the steps leave the channel {early.channel} at {early.csv}, before its head. "
            "OLM does not look at a new channel while an InstallPlan is waiting. Ask the operator's vendor for the "
            "way to update."
        )
        return Fix([], rest=rest)
    # One manual Subscription holds its whole namespace. With none, OLM would run on to the head of the channel.
    is_held = any(other.is_manual for other in snapshot.items(SUBSCRIPTIONS) if other.namespace == own.namespace)
    changes, cautions = list[Change](), [FOR_GOOD]
    if not is_held:
        if own.rewriter:
            return Fix([], rest=_at_the_source(own, {APPROVAL: "Manual"}, "Run this again once it has."))
        if any(snapshot.failure(read) for read in READS):
            return Fix([], rest="The fix is offered once the ClusterVersion, the pools and the nodes can be read.")
        changes.append(_hold(snapshot, own))
        cautions.append(HELD)
    for here, following in leg.moves:
        if following.channel != here.channel:
            if own.rewriter:
                when = f"Do that once {here.csv} is installed, and then run this again."
                return Fix(changes, rest=_at_the_source(own, {CHANNEL: following.channel}, when))
            changes.append(_switch(snapshot, own, here.csv, following.channel))
            if own.installer:
                cautions.append(f"Set the new channel in {own.installer} too, or its next run puts the old one back.")
        changes.append(step(snapshot, own, here.csv, following.csv, approved))
    return Fix(changes, " ".join(cautions))


def step(snapshot: Snapshot, own: Subscription, installed: str, csv: str, approved: list[str]) -> Change:
    others, patience = [name for name in approved if name != own.name], snapshot.options[TIMEOUT]
    details = UpdateOperator(*_target(snapshot, own), own.package, own.catalog, installed, csv, others, patience)
    return Change("update", f"Update the operator from {installed} to {csv}", details, {"csv": installed}, {"csv": csv})


def _hold(snapshot: Snapshot, own: Subscription) -> Change:
    description = f"Set the Subscription {own.key} to manual approval"
    change = edits.set_fields("hold", description, snapshot, SUBSCRIPTIONS, own.editable, {APPROVAL: "Manual"})
    return replace(progress.until_upgraded(snapshot, change), shared_as=own.key)


def _switch(snapshot: Snapshot, own: Subscription, installed: str, channel: str) -> Change:
    details, field = SwitchChannel(*_target(snapshot, own), installed, own.channel, channel), ".".join(CHANNEL)
    before = {field: own.channel} if own.channel else {}
    description = f"Change the channel of the Subscription {own.key} to {channel}"
    return Change("update", description, details, before, {field: channel})


def _target(snapshot: Snapshot, own: Subscription) -> tuple[list[str], str, str]:
    return [within(own.namespace, snapshot.collection(SUBSCRIPTIONS))], own.name, own.uid


def _at_the_source(own: Subscription, values: dict[edits.Path, Any], then: str) -> str:
    return f"The Subscription {own.key} has to change. {then} {ownership.at_the_source(own.rewriter, values)}"
