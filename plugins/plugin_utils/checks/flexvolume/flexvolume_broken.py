"""A directory among the FlexVolume drivers does not load, which keeps the healthy drivers from loading too."""

from collections.abc import Iterator

from ...model.driver_reply import CRASH
from ..toolkit import NOT_APPLICABLE, Driver, Finding, Json, Note, Reads, Rule, Snapshot, Upgrade, listing
from . import usage

# Kubernetes 1.24 skips just the broken directory.
CONTAINED_FROM = (4, 11)
SKIPS_DOT_NAMES_FROM = (3, 8)


class FlexvolumeBroken(Rule):
    id = "flexvolume_broken"
    on_nodes = True
    source = "https://github.com/kubernetes/kubernetes/issues/63088"
    effect = "stalls_update"
    impact = (
        "The upgrade restarts the node, which loads its drivers again. "
        "A driver that fails to load can disable all the others."
    )
    resources = usage.RESOURCES

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.target.release >= (3, 6)

    def reads(self, snapshot: Snapshot) -> Reads:
        return usage.reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if usage.is_ruled_out(snapshot):
            yield NOT_APPLICABLE
            return
        yield from usage.blind_spots(snapshot)
        sees_dot_names = snapshot.upgrade.target.release < SKIPS_DOT_NAMES_FROM
        in_use = {use.driver for use in usage.uses(snapshot)}
        for host, node in snapshot.nodes.items():
            drivers = [driver for driver in node.drivers if sees_dot_names or not driver.hidden]
            for driver in drivers:
                if driver.reply and driver.reply.problem:
                    others = [other.name for other in drivers if other is not driver and not other.problem]
                    yield _broken(snapshot.upgrade, host, driver, driver.reply.problem, others, driver.name in in_use)
            if untried := [driver.name for driver in drivers if not driver.reply and not driver.hidden]:
                yield Finding(
                    object=host,
                    summary=f"The init command of {listing(untried)} was not run, because init can have side effects.",
                    remedy=(
                        "To check the drivers' replies to init, add -e flexvolume_run_init=true, or list the drivers "
                        "in that variable."
                    ),
                    status="unknown",
                )


def _broken(upgrade: Upgrade, host: str, driver: Driver, problem: str, others: list[str], in_use: bool) -> Finding:
    contagious = bool(others) and upgrade.version.release < CONTAINED_FROM
    return Finding(
        object=f"{host}/{driver.name}",
        summary=f"{driver.directory} does not load as a driver: {problem}.",
        evidence=[f"At the next restart, this directory can disable {listing(others)}."] if contagious else [],
        remedy=(
            "Repair the driver, or move its directory out of the plugin directory. "
            "First check that nothing is mounted inside the directory."
        ),
        effect=None if contagious or in_use or problem == CRASH else "advice",
    )


RULE = FlexvolumeBroken()
