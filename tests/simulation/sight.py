"""What a run sees. The cluster goes through the collection's own reading, and the rules' verdict is a model."""

import functools
from dataclasses import replace

from lab.cases import graphs
from lab.updating.controller import minor
from lab.updating.version_operator import offer
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.cluster.kinds.cluster_operators import OPERATORS
from plugins.plugin_utils.cluster.kinds.cluster_version import VERSION
from plugins.plugin_utils.cluster.kinds.nodes import NODES
from plugins.plugin_utils.cluster.kinds.pools import POOLS
from plugins.plugin_utils.cluster.rollout import drains
from plugins.plugin_utils.model.course import CONTROL_PLANE_ONLY, Course
from plugins.plugin_utils.model.handovers import Handover
from plugins.plugin_utils.model.snapshot import EVERYWHERE, Entry, Snapshot
from plugins.plugin_utils.update import observation
from plugins.plugin_utils.update.state import Fault, Kept, Verdict

from .faults import BY_RULE, FIXABLE

READS = {"clusterversions": VERSION, "machineconfigpools": POOLS, "nodes": NODES, "clusteroperators": OPERATORS}
_SHARED_VIEWS = {}


def _gist(read, item):
    """What tells one node or operator from another, so that all histories can share their views."""
    if read is not NODES and read is not OPERATORS:
        return None
    metadata, conditions = item["metadata"], item["status"]["conditions"]
    own = metadata.get("annotations", {}).values(), (found["status"] for found in conditions)
    return metadata["name"], item.get("spec", {}).get("unschedulable"), *map(tuple, own)


@functools.cache
def _upgrade(version, target, is_in_progress=False):
    return Upgrade.from_json([version, target, *([target] if is_in_progress else [])])


class Sight:
    def __init__(self, world):
        self._world, self._views, self._entries, self._seen = world, {}, {}, {}
        self._cluster = None

    def _read(self):
        """Says whether anything is new. An object that has not changed is not parsed again."""
        api, is_new = self._world.api, False
        for plural, read in READS.items():
            if self._seen.get(plural) != api.revisions[plural]:
                self._seen[plural], is_new = api.revisions[plural], True
                views = [self._view(read, item) for item in api.items(read.collections[0])]
                self._entries[read.key] = Entry({EVERYWHERE: ""}, {EVERYWHERE: views})
        return is_new

    def _view(self, read, item):
        views, key = self._views, item["metadata"]["resourceVersion"]
        if key not in views:
            gist = _gist(read, item)
            views[key] = _SHARED_VIEWS.get(gist) or read.keep(item)
            if gist:
                _SHARED_VIEWS[gist] = views[key]
        return views[key]

    def _snapshot(self, upgrade, options):
        return Snapshot(upgrade, [], options, self._entries, time="")

    def cluster(self):
        if self._read():
            start = self._world.history.releases[0]
            self._cluster = observation.cluster_of(self._snapshot(_upgrade(start, start), {}))
        return self._cluster

    def kept(self, cluster, is_budget_approved):
        now, found = self._world.clock.now, []
        for name, record in reversed(self._world.records.items()):
            is_budget = record.rule == FIXABLE["budget"].rule
            is_held = record.kind in ("fix", "pause", "channel")
            has_moved = bool(cluster.updating_to or cluster.request or cluster.version != record.stood_at)
            found.append(
                Kept(
                    *(name, record.kind, record.subject, record.description, record.rule, int(now - record.made)),
                    facts=record.facts,
                    has_moved=is_held and has_moved,
                    is_for_drains=is_budget,
                    pools=self._database_pools() if is_budget else (),
                    is_approved=is_budget_approved or not is_budget,
                )
            )
        return tuple(found)

    def _database_pools(self):
        return (node.partition("-")[0],) if (node := self._world.database_node) else ()

    def verdict(self, aim, asked, budget_is, restored, only_drains=False):
        """`restored` are the rules whose faults have come back with their originals, and so are not new."""
        world = self._world
        found = [] if only_drains else [*self._fixable(aim), *self._unfixable()]
        found += self._budget(aim, asked, budget_is)
        notes = (r for r in world.records.values() if r.kind == "findings")
        known = next((note.facts["findings"] for note in notes), None)
        for fault in found:
            is_known = known is None or f"{fault['rule']}:{fault['object']}" in known
            fault["is_new"] = not is_known and fault["rule"] not in restored
        if world.has_baseline and world.is_workload_broken and not only_drains:
            traits = dict.fromkeys(("blocks", "stalls", "may_pass", "is_new"), True)
            found.append({"rule": "workload_regressed", "object": "shop/web", **traits})
        faults = tuple(Fault(**fault, text=f"{fault['object']}: {fault['rule']}") for fault in found)
        names = tuple(f"{fault.rule}:{fault.object}" for fault in faults)
        is_a_hop = aim.target != aim.version and not aim.is_in_progress
        offered = self._offer(aim.target, asked) if is_a_hop else {}
        verdict = Verdict(aim, faults, names, minutes=world.history.estimate if is_a_hop or aim.pool else 0, **offered)
        return replace(verdict, left_to_git=self._left_to_git(verdict)) if world.from_git else verdict

    def _left_to_git(self, verdict):
        history = self._world.history
        of_pools = (
            f"{change} {pool}"
            for pool in history.pools[1:]
            for change in (("resume",) if pool in history.paused else ("pause", "window"))
        )
        changes = {"request": ["request"], "channel": ["channel"] * bool(verdict.channel), "pause": of_pools}
        words = {"channel": f"channel {verdict.channel}"}
        return {
            change: Handover(
                name="", subject="", description="", applier="", instruction=f"<{words.get(change, change)}>"
            )
            for field in self._world.from_git
            for change in changes[field]
        }

    def _budget(self, aim, asked, budget_is):
        if not self._world.has("budget") or not (pools := self._database_pools()):
            return
        self.cluster()
        course = Course(about_to_drain=[aim.pool]).as_option() if aim.pool else {}
        options = {CONTROL_PLANE_ONLY: asked.control_plane_only, **course}
        snapshot = self._snapshot(_upgrade(aim.version, aim.target, aim.is_in_progress), options)
        holds = budget_is != "waived" and drains.can_hold_up(snapshot, pools)
        yield _fault("budget", holds, holds and budget_is == "approved") | {
            "awaits_approval": holds and budget_is == "unapproved",
            **{"stalls": True, "rescues": True, "is_for_drains": True, "pools": pools},
        }

    def _fixable(self, aim):
        world = self._world
        is_minor = minor(aim.target) > minor(aim.version) and not aim.is_in_progress
        can_fix = not aim.is_in_progress and not self.cluster().request
        if world.has("health check"):
            yield _fault("health check", False, can_fix)
        if world.has("overrides"):
            yield _fault("overrides", True, can_fix)
        for name in ("gate", "operator setting", "runc"):
            if is_minor and world.has(name):
                is_early = name == "runc" and any(pool.is_draining for pool in self.cluster().pools)
                yield _fault(name, True, can_fix and not is_early) | {"stalls": name == "runc"}

    def _unfixable(self):
        world, stalls = self._world, {"blocks": True, "stalls": True}
        for node in world.unavailable_nodes:
            yield {"rule": "node_not_ready", "object": node, "may_pass": True, **stalls}
        for operator in world.operators_with("Available", False):
            yield {"rule": "operator_unhealthy", "object": operator, "may_pass": True, **stalls}
        if world.is_paused("master"):
            yield {"rule": "pool_paused", "object": "master", "awaits_approval": True, **stalls}

    def _offer(self, target, asked):
        item, end = self._world.cluster_version, minor(asked.route[-1])
        if (
            asked.control_plane_only
            and end == minor(self._world.version) + 2
            and item["spec"]["channel"] != f"eus-4.{end}"
        ):
            return {"channel": f"eus-4.{end}"}
        if any(found["version"] == target for found in item["status"]["availableUpdates"]):
            return {"image": graphs.image(target)}
        is_right = item["spec"]["channel"] in offer(target)["channels"]
        channel = "" if is_right else f"stable-4.{minor(target)}"
        return {"channel": channel, "awaits_offer": True, "objection": f"The cluster is not offered {target}."}


def _fault(name, blocks, has_fix):
    fixable = FIXABLE[name]
    fix = (f"Fix the {BY_RULE[fixable.rule]}",) if has_fix else ()
    traits = {"blocks": blocks, "is_cure": blocks, "fix": fix, "rollout": fixable.rollout}
    return {"rule": fixable.rule, "object": fixable.object, **traits}
