"""Made-up clusters with pools, nodes and a history, and the report of their schedule."""

from datetime import datetime, timedelta, timezone

from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.objects import namespace_of
from plugins.plugin_utils.base.text import timestamp
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.schedule.forecast import READS, forecast
from plugins.plugin_utils.journal.events import Decided, Opened, Scheduled
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.model.snapshot import EVERYWHERE, Entry, Snapshot
from plugins.plugin_utils.verdict import assessment

from .rollout.layout import Node, Pool

MINOR = ["4.19.3", "4.20.1"]


def at(minute):
    return timestamp(datetime(2025, 6, 1, tzinfo=timezone.utc) + timedelta(minutes=minute))


def objects(*pools, **sizes):
    """Three masters and the given pools' nodes, by plural. `pools` are those that differ from the default."""
    sizes, given = {"master": 3, **sizes}, {pool.name: pool for pool in pools}
    return {
        "nodes": [Node(f"{name}-{n:03}", name).body() for name, size in sizes.items() for n in range(size)],
        "machineconfigpools": [
            {"metadata": {"name": name}, **given.get(name, Pool(name)).fields(size)} for name, size in sizes.items()
        ],
    }


def history(*updates):
    """Each update is a version and its minutes, or None if it never finished. The newest comes first."""
    entries = [
        {"version": version, "state": "Completed" if minutes else "Partial", "startedTime": at(0)}
        | {"completionTime": at(minutes or 20)}
        for version, minutes in updates
    ]
    return {"clusterversions": [{"metadata": {"name": "version"}, "status": {"history": entries}}]}


def snapshot_of(listed, versions=MINOR, rules=()):
    """A plural that is not given has not been read, unless one of the rules wants it. Then it is empty."""
    snapshot = Snapshot(Upgrade.from_json(versions), list(rules))
    wanted = [read for rule in rules for read in RULES[rule].all_resources]
    for read in (*READS, *wanted):
        items = listed.get(read.collections[0].rpartition("/")[2], [] if read in wanted else None)
        if items is not None:
            entry = snapshot.resources[read.key] = Entry({EVERYWHERE: ""}, collection=read.collections[0])
            for item in items:
                entry.items.setdefault(namespace_of(item), []).append(read.keep(item))
    snapshot = Snapshot.loads(snapshot.dumps())
    for read in wanted:
        snapshot.entry(read)
    return snapshot


def schedule_of(listed, versions=MINOR, rules=()):
    return forecast(snapshot_of(listed, versions, rules))


def report_of(schedule, *decisions, versions=MINOR):
    access = Access("oc", "", "", named=True, timeout=1)
    session = Session("prod", access, "https://lab.invalid", "id", Upgrade.from_json(versions), [], [], [], {})
    events = [Opened("prod", "", session, {}), Decided(list(decisions)), Scheduled(schedule)]
    return assessment.report([events], ASSESS, check_mode=False)
