"""The updates that take an operator past its limit, as OLM would make them."""

from collections.abc import Iterator
from typing import NamedTuple

from ...base import semver
from ...base.text import count, listing
from ...base.versions import Release, Upgrade, kubernetes_minor, release_name
from .catalogs import CATALOGS, Bundle, ChannelEntry, Package
from .limits import allows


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
        return is_preview, semver.order(way[-1].bundle.version), len(way), way[-1].channel != package.default_channel

    return min(ways, key=rank, default=[])


def advice(packages: list[Package], start: Position, upgrade: Upgrade) -> Iterator[str]:
    """For each hop that the operator would stop. `packages` are its own, in each catalog."""
    here, package = start, None
    for running in upgrade.path:
        minor, following = release_name(running), upgrade.after(running)
        # With no catalog of this release, the steps can still be taken on an earlier one.
        own = [package for package in packages if package.minor == minor]
        package = min(own, key=lambda p: (here.csv not in p.bundles, here.channel not in p.channels), default=package)
        if allows(here.bundle.limits, following):
            continue
        if not package:
            yield f"{CATALOGS} has no catalog of {minor} with this operator, so the steps are not known."
            return
        here = here._replace(channel=here.channel or package.default_channel)
        on = next(release for release in upgrade.path if release_name(release) == package.minor)
        if not (steps := least_steps(package, here, on, following)):
            more = f" Add the catalog of {minor} to {CATALOGS} too." if on != running else " Ask the operator's vendor."
            yield (
                f"The catalog of {package.minor} has no update from {here.csv} to a version that allows "
                f"{release_name(following)}.{more}"
            )
            return
        yield f"While the cluster runs {package.minor}, {_told(here, steps)}"
        here = steps[-1]
    yield f"{here.csv} is the lowest version on OLM's update path that allows {upgrade.target}."


def _told(start: Position, steps: list[Position]) -> str:
    named = [
        step.csv if step.channel == before.channel else f"{step.csv} after a change to the channel {step.channel}"
        for before, step in zip((start, *steps), steps, strict=False)
    ]
    return f"update it in {count(len(steps), 'step')}: {listing(named, 30)}."
