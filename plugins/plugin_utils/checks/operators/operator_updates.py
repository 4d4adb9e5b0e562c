"""The updates that take an operator past its limit, as OLM would make them, and the changes for those of one hop."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from ...base.paths import within
from ...base.text import count, listing
from ...base.versions import Release, Upgrade, kubernetes_minor, release_name
from ...cluster.rollout import progress
from ...model import edits
from ...model.details import SwitchChannel, UpdateOperator
from ...model.findings import Change
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from . import semver
from .catalogs import CATALOGS, Bundle, ChannelEntry, Package
from .limits import allows
from .subscriptions import APPROVAL, CHANNEL, SUBSCRIPTIONS, Subscription


class Position(NamedTuple):
    channel: str
    csv: str
    bundle: Bundle


def _from_the_head(entries: list[ChannelEntry]) -> list[ChannelEntry]:
    """Without those that another skips. OLM refuses a channel that has no head, or several."""
    by_name, skipped = {entry.name: entry for entry in entries}, {name for entry in entries for name in entry.skips}
    heads = by_name.keys() - skipped - {entry.replaces for entry in entries}
    chain, name = [], next(iter(heads)) if len(heads) == 1 else ""
    while entry := by_name.pop(name, None):
        chain.append(entry)
        name = entry.replaces
    return [entry for entry in chain if entry.name not in skipped]


def _walk(package: Package, channel: str, start: Position, running: Release) -> Iterator[Position]:
    """Each step goes to the entry nearest the head that can follow. OLM does not look at its limit."""
    chain, here = _from_the_head(package.channels.get(channel, [])), start
    while True:
        names = [entry.name for entry in chain]
        chain = chain[: names.index(here.csv)] if here.csv in names else chain
        entry = next((entry for entry in chain if _follows(entry, here)), None)
        if not entry or not (bundle := package.bundles.get(entry.name)):
            return
        if semver.order(bundle.oldest_kubernetes)[:2] > (1, kubernetes_minor(running)):
            return
        yield (here := Position(channel, entry.name, bundle))


def _follows(entry: ChannelEntry, here: Position) -> bool:
    return here.csv in (entry.replaces, *entry.skips) or semver.is_in_range(here.bundle.version, entry.skip_range)


def _until_allowed(walk: Iterator[Position], release: Release) -> list[Position]:
    taken = []
    for step in walk:
        taken.append(step)
        if allows(step.bundle.limits, release):
            return taken
    return []


def least_steps(package: Package, start: Position, running: Release, following: Release) -> list[Position]:
    """In the operator's own channel if that will do, and otherwise with one change of channel. Empty if none will."""
    own = list(_walk(package, start.channel, start, running))
    if steps := _until_allowed(iter(own), following):
        return steps
    ways = [
        [*own[:taken], *steps]
        for taken, here in enumerate((start, *own))
        for channel in package.channels
        if (steps := _until_allowed(_walk(package, channel, here, running), following))
    ]

    def rank(way: list[Position]) -> tuple[object, ...]:
        is_preview = any(word in way[-1].channel for word in ("alpha", "beta", "candidate", "preview", "nightly"))
        # OLM does not look at a new channel while the Subscription has a plan waiting, as it has until the head.
        leaves_early = way[: len(own)] != own
        last = way[-1]
        return is_preview, leaves_early, semver.order(last.bundle.version), len(way), last.channel != default

    default = package.default_channel
    return min(ways, key=rank, default=[])


class Leg(NamedTuple):
    """The steps for one hop."""

    running: Release
    package: Package
    """From the catalog of that release, or else of an earlier one."""
    start: Position
    steps: list[Position]

    @property
    def has_own_catalog(self) -> bool:
        return self.package.minor == release_name(self.running)

    @property
    def moves(self) -> list[tuple[Position, Position]]:
        return list(pairwise((self.start, *self.steps)))

    @property
    def early_exit(self) -> Position | None:
        """Where it leaves a channel that still has an update to offer."""
        exits = (here for here, step in self.moves if step.channel != here.channel)
        return next((here for here in exits if any(_walk(self.package, here.channel, here, self.running))), None)

    @property
    def in_words(self) -> str:
        named = [
            step.csv if step.channel == here.channel else f"{step.csv} after a change to the channel {step.channel}"
            for here, step in self.moves
        ]
        return f"in {count(len(self.steps), 'step')}: {listing(named, 30)}"


class Way(NamedTuple):
    legs: list[Leg]
    dead_end: str = ""
    """Why they do not reach the target."""


def way(packages: list[Package], start: Position, upgrade: Upgrade, waiting: str = "") -> Way:
    """A leg for each hop that the operator would stop. `packages` are its own, in each catalog.

    OLM keeps to the CSV that is `waiting` in an InstallPlan, even once the catalog has a longer step.
    """
    here, package, legs = start, None, list[Leg]()
    for running in upgrade.path:
        minor, following = release_name(running), upgrade.after(running)
        # With no catalog of this release, the steps can still be taken on an earlier one.
        own = [package for package in packages if package.minor == minor]
        package = min(own, key=lambda p: (here.csv not in p.bundles, here.channel not in p.channels), default=package)
        if allows(here.bundle.limits, following):
            continue
        if not package:
            return Way(legs, f"{CATALOGS} has no catalog of {minor} with this operator, so the steps are not known.")
        here = here._replace(channel=here.channel or package.default_channel)
        on = next(release for release in upgrade.path if release_name(release) == package.minor)
        if waiting and waiting not in package.bundles:
            lack = f"OLM's next step is {waiting}, which the catalog of {package.minor} in {CATALOGS} does not have."
            return Way(legs, f"{lack} Render the catalog that the cluster uses again.")
        steps = [Position(here.channel, waiting, package.bundles[waiting])] if waiting else []
        if not steps or not allows(steps[0].bundle.limits, following):
            rest = least_steps(package, steps[0] if steps else here, on, following)
            steps = rest and [*steps, *rest]
        if not steps:
            more = f"Add the catalog of {minor} to {CATALOGS} too." if on != running else "Ask the operator's vendor."
            lack = f"has no update from {here.csv} to a version that allows {release_name(following)}"
            return Way(legs, f"The catalog of {package.minor} {lack}. {more}")
        legs.append(Leg(running, package, here, steps))
        here, waiting = steps[-1], ""
    return Way(legs)


def advice(found: Way, upgrade: Upgrade) -> Iterator[str]:
    yield from (f"While the cluster runs {leg.package.minor}, update it {leg.in_words}." for leg in found.legs)
    if found.dead_end:
        yield found.dead_end
    elif found.legs:
        yield f"{found.legs[-1].steps[-1].csv} is the lowest version on OLM's update path that allows {upgrade.target}."


TIMEOUT = "olm_max_version_timeout"
READS: tuple[Resource[Any], ...] = progress.READS
"""For a change that lasts until the cluster is updated."""
FOR_GOOD = (
    "An operator's update cannot be undone, by restore or by OLM. It can restart the operator's workloads and convert "
    "their data, so read its release notes and back that data up first."
)
HELD = (
    "While the approval is manual, no operator in the namespace is updated automatically. An InstallPlan that OLM "
    "makes meanwhile still needs your approval afterwards."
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
        if any(snapshot.failure(read) for read in READS):
            return Fix([], rest="The fix is offered once the ClusterVersion, the pools and the nodes can be read.")
        changes.append(_hold(snapshot, own))
        cautions.append(HELD)
    for here, following in leg.moves:
        if following.channel != here.channel:
            changes.append(switch(snapshot, own, here.csv, following.channel))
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


def switch(snapshot: Snapshot, own: Subscription, installed: str, channel: str) -> Change:
    details, field = SwitchChannel(*_target(snapshot, own), installed, own.channel, channel), ".".join(CHANNEL)
    before = {field: own.channel} if own.channel else {}
    description = f"Change the channel of the Subscription {own.key} to {channel}"
    return Change("update", description, details, before, {field: channel}, item=own.editable)


def _target(snapshot: Snapshot, own: Subscription) -> tuple[list[str], str, str]:
    return [within(own.namespace, snapshot.collection(SUBSCRIPTIONS))], own.name, own.uid
