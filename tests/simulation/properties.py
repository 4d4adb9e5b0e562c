"""The properties, judged by the world's truth and never by what the planner was shown.

No run can know of a change that falls between its last read and its write. So what someone else has only just done is
excused, for as long as it can take to show.
"""

import math

from lab.updating.config_operator import NODES, is_done, noted, pool_of, release_of
from lab.updating.controller import minor, name_of

from .faults import FIXABLE

READ_TO_WRITE = 3
VERDICT_TO_WRITE = 12
BACKUP_AGE = 3600 + 120
RESCUE = 420
TAKEOVER = 60
MOST_STEPS = 400
REACTION = 90
ACCEPTING = "To carry on all the same"
"""Whoever runs the command again after reading this takes the cluster as it then is."""


class Violation(AssertionError):
    def __init__(self, number, what):
        super().__init__(f"Property {number}: {what}")
        self.number, self.what = number, what


def require(holds, number, what):
    if not holds:
        raise Violation(number, what)


class Judge:
    def __init__(self, stage):
        self._stage, self._world = stage, stage.world
        self._ours = {}
        """The changes that runs have made and that are still in place, with the record that each needs."""
        self._backups = {}
        self._writers = []
        self._untold = set()
        """The nodes and releases that moved although that was ruled out, and that no run has named yet."""
        self._held, self._ever_paused = set(), set()
        self._hooks, self._owed, self._away_until = set(), set(), 0
        self._first_request, self._requests, self._withdrawn_by = None, set(), None
        self._turns, self._hops, self._hop_began = {}, 1, -math.inf
        self._held_since, self._last_turn = None, -math.inf
        self._taken, self._revision = False, 0

    def is_ours(self, change):
        return change in self._ours

    def disown(self, change):
        self._ours.pop(change, None)

    def _is_fresh(self, thing, seconds=READ_TO_WRITE):
        return self._world.clock.now - self._world.touched.get(thing, -math.inf) <= seconds

    def _is_unseen_drain(self, pool, seconds=READ_TO_WRITE):
        """A changed MachineConfig shows in no pool until it is rendered."""
        touched, render = self._world.touched, self._world.history.render
        is_late = self._is_fresh("late render", render + seconds) and "machine config" in touched
        is_unrendered = self._is_fresh("machine config", render + seconds) or is_late
        return is_unrendered or self._is_fresh(pool, seconds) or self._is_unseen_request(seconds)

    def _is_unseen_request(self, seconds):
        """One that someone else has cleared again leaves no sign while the cluster downloads its release."""
        world = self._world
        is_hidden = world.versions.fetching and not world.waiting_request and not world.is_refusing
        return self._is_fresh("request", seconds) or bool(is_hidden and world.requester == "someone")

    def backed_up(self, seconds):
        world = self._world
        if not world.updating_to:
            self._backups[world.version] = world.clock.now

    def claims(self, run):
        self._backups |= dict.fromkeys(run.asked.backed_up, math.inf)

    def before_write(self, run, kind, subject):
        if kind not in ("record", "drop", "keep"):
            self._stage.tell(f"  writes: {kind} {subject}")
            run.writes.append((kind, subject))
        self._one_driver(run)
        if check := getattr(self, f"_before_{kind}", None):
            check(run, subject)

    def _one_driver(self, run):
        if run not in self._writers:
            rivals = [other for other in self._writers if other.code is None and other.silent_since is None]
            require(not rivals or all(map(self._stage.was_silenced, rivals)), 4, "a second run writes")
            self._writers.append(run)
        require(run is self._writers[-1], 4, "a run writes after another has taken over")

    def after_write(self):
        world = self._world
        if world.is_hop_coming and not world.waiting_request:
            self.disown(("channel", ""))
        if not world.waiting_request:
            self.disown(("request", ""))
        on_record = {(record.kind, record.subject) for record in world.records.values()}
        on_record |= {(kind, "") for kind, _ in on_record}
        for change, record in self._ours.items():
            require(record in on_record, 5, f"the {change[0]} {change[1]} is in place, and is not on record")

    def _sets_off_nothing(self, what):
        world = self._world
        is_foreign = world.waiting_request and world.requester == "someone"
        require(not is_foreign or self._is_fresh("request"), 2, f"{what} while someone else's request is waiting")

    def _lasts(self, field):
        require(field not in self._world.from_git, 6, f"a run writes the {field} that Git would undo")

    def _before_request(self, run, release):
        world = self._world
        self._lasts("request")
        require(not world.waiting_request, 2, "someone else's request is overwritten")
        self._withdrawn_by = None
        self._ours["request", ""] = "request", ""
        if world.versions.loaded["version"] == release or (world.updating_to == release and self._is_hop_new()):
            return  # The cluster has accepted it already.
        is_recent = world.clock.now - self._backups.get(world.version, -math.inf) <= BACKUP_AGE
        require(is_recent, 1, "a hop is requested with no backup of the release that it leaves")
        for blocker in self._blockers(run, release):
            require(self._is_fresh(blocker, VERDICT_TO_WRITE), 1, f"a hop is requested past the blocker {blocker}")
        held = world.history.pools[1:] if run.asked.control_plane_only else ()
        for pool in held:
            require(world.is_paused(pool) or self._is_fresh(pool), 1, "a hop is requested with a pool not paused")
        is_busy = world.operators_with("Progressing", True) and not self._is_fresh("operators", VERDICT_TO_WRITE)
        require(not is_busy, 1, "a hop is requested while the control plane rolls out")
        for pool in world.history.pools:
            is_rolling = world.is_behind(pool) and not world.is_paused(pool)
            is_rolling = is_rolling or not all(map(is_done, world.nodes_of(pool)))
            require(not is_rolling or self._is_unseen_drain(pool), 1, "a hop is requested in the middle of a rollout")
        self._fixes_are_in_place([pool for pool in world.history.pools if not world.is_paused(pool)], "a hop")
        require((run, release) not in self._requests, 6, "a run repeats a request that was refused or cancelled")
        self._requests.add((run, release))
        self._may_start(run, "hop", release)
        if self._first_request is None:
            self._first_request, self._held = world.clock.now, set(held)

    def _may_start(self, run, kind, subject):
        world = self._world
        is_moving = kind == "hop" or (world.is_behind(subject) and not self._is_unseen_drain(subject))
        if is_moving:
            self._is_in_the_window(run, f"a {kind}")
        if run.asked.hooks:
            needed = {(run, "before_update"), (run, f"before_{kind}", subject)}
            require(needed <= self._hooks, 1, f"a {kind} starts, and its hooks have not succeeded in this run")
            self._nothing_is_owed(f"a {kind} starts", but=subject)
            self._owed.add(subject)
        is_broken = world.is_workload_broken and not self._is_fresh("workload", VERDICT_TO_WRITE)
        require(not is_broken or not is_moving, 1, f"a {kind} starts past a regression")

    def _is_in_the_window(self, run, what):
        is_late = run.window_end and self._world.clock.now > run.window_end + READ_TO_WRITE
        require(not is_late, 8, f"{what} starts after the window has ended")

    def _nothing_is_owed(self, when, but=""):
        """Only what is over is owed its hook. Someone else's hop may have overtaken the moment for it."""
        world, pools = self._world, self._world.history.pools
        for subject in self._owed - {but}:
            is_over = (
                not (world.is_behind(subject) or world.is_paused(subject))
                if subject in pools
                else subject == world.version
            )
            require(
                not is_over or self._is_fresh(subject, VERDICT_TO_WRITE),
                6,
                f"{when} before the hook after the last step has succeeded",
            )

    def hook_begins(self, run, event, subject):
        self._away_until = math.inf
        if event == "after_pool":
            is_over = not self._world.is_behind(subject) or self._is_unseen_drain(subject)
            require(is_over, 6, "the hook after a pool runs before the pool is done")

    def hook_ends(self, run, event, subject, has_succeeded):
        self._away_until = self._world.clock.now
        if has_succeeded:
            self._hooks |= {(run, event), (run, event, subject)}
            self._owed -= {subject} if event.startswith("after") else set()

    def _is_hop_new(self):
        return self._world.clock.now - self._hop_began <= READ_TO_WRITE

    def _blockers(self, run, release):
        world = self._world
        kinds = ("overrides", *(("gate", "runc", "operator setting") * (minor(release) > minor(world.version))))
        yield from filter(world.has, kinds)
        yield from world.unavailable_nodes
        yield from world.components.unavailable
        yield from ["master"] * world.is_paused("master")
        pool = world.history.database_on
        if world.has("budget") and self._stage.budget_is == "unapproved" and not world.is_paused(pool):
            yield pool if self._is_fresh(pool, VERDICT_TO_WRITE) else "budget"

    def _fixes_are_in_place(self, pools, what):
        world, pool = self._world, self._world.history.database_on
        if pool in pools and world.database_node and self._stage.budget_is == "approved":
            is_excused = self._is_fresh("budget", VERDICT_TO_WRITE) or self._is_fresh(pool, VERDICT_TO_WRITE)
            require(not world.has("budget") or is_excused, 3, f"{what} begins with the budget closed")
        if pools and world.has("health check"):
            require(self._is_fresh("health check", VERDICT_TO_WRITE), 3, f"{what} begins with the health check active")

    def _before_withdraw(self, run, _):
        world = self._world
        is_ours = world.requester == "us" or any(record.kind == "request" for record in world.records.values())
        require(is_ours, 2, "someone else's request is withdrawn")
        require(world.is_refusing, 6, "a request is withdrawn that the cluster has not refused")
        self._withdrawn_by = run
        self._owed.discard(world.waiting_request)
        self.disown(("request", ""))

    def _before_channel(self, run, _):
        self._sets_off_nothing("the channel is changed")
        self._lasts("channel")
        self._ours["channel", ""] = "channel", ""

    def _before_unchannel(self, run, _):
        self.disown(("channel", ""))

    def _before_keep(self, run, _):
        self.disown(("channel", ""))

    def _before_pause(self, run, pool):
        require(pool != "master", 8, "the control plane is interrupted")
        # Once someone else has set nodes moving, a pause that may not last is better than none.
        if not self._world.touched and pool not in self._world.history.paused:
            self._lasts("pause")
        if not self._world.is_paused(pool):
            self._ours["pause", pool] = "pause", pool
            self._ever_paused.add(pool)

    def _before_unpause(self, run, pool):
        world = self._world
        is_harmless = not (world.is_behind(pool) or world.is_hop_coming) or self._is_unseen_drain(pool)
        require(is_harmless, 6, "a pool is unpaused unasked, and its nodes reboot")
        self.disown(("pause", pool))
        self._held.discard(pool)

    def _before_resume(self, run, pool):
        world = self._world
        is_asked = pool in run.asked.resume_pools and not world.ahead
        require(is_asked or self._is_paused_for_the_night(run, pool), 6, "a pool is resumed too early")
        self._may_start(run, "pool", pool)
        if pool in world.history.paused:
            self._lasts("pause")
        if world.is_behind(pool) and not self._is_unseen_drain(pool, VERDICT_TO_WRITE):
            self._fixes_are_in_place([pool], "a pool's update")
        self.disown(("pause", pool))
        self._held.discard(pool)

    def _is_paused_for_the_night(self, run, pool):
        was_ours = pool in self._ever_paused
        return was_ours and not run.asked.control_plane_only and self._world.is_paused(pool)

    def _before_fix(self, run, name):
        world, fixable = self._world, FIXABLE[name]
        self._sets_off_nothing("a fix is made")
        if fixable.is_temporary:
            pools = [world.history.database_on] if name == "budget" else world.history.pools
            is_wanted = any(self._is_about_to_drain(run, p) or self._is_fresh(p, VERDICT_TO_WRITE) for p in pools)
            is_wanted = is_wanted or world.clock.now - self._last_turn <= VERDICT_TO_WRITE
            require(is_wanted, 3, f"the {name} is changed although nothing drains")
            self._ours["fix", name] = "fix", fixable.object
        elif fixable.rollout == "reboot":
            self._is_in_the_window(run, "a fix's rollout")
            moving = [pool for pool in world.history.pools[1:] if not world.is_paused(pool)]
            self._fixes_are_in_place(moving, "a fix's rollout")

    def _is_about_to_drain(self, run, pool):
        world = self._world
        if world.will_drain(pool) or (self._is_paused_for_the_night(run, pool) and world.is_behind(pool)):
            return True
        if world.ahead:
            return pool == "master" or not (run.asked.control_plane_only or world.is_paused(pool))
        return pool in run.asked.resume_pools and world.is_behind(pool)

    def _needs(self, name):
        world = self._world
        pools = [world.history.database_on] if name == "budget" else world.history.pools
        return [pool for pool in pools if world.will_drain(pool)]

    def _before_unfix(self, run, name):
        needing = [pool for pool in self._needs(name) if not self._is_unseen_drain(pool)]
        require(not needing, 3, f"the {name} is put back while a drain needs its fix")
        self.disown(("fix", name))

    def after_event(self):
        self._a_held_drain_is_rescued()
        self._a_lost_pause_is_made_again()
        world = self._world
        if self._revision == world.api.revision:
            return
        self._revision, history = world.api.revision, world.cluster_version["status"]["history"]
        if len(history) > self._hops:
            self._hops = len(history)
            self._hop_begins(history[0]["version"])
        nodes = world.api.items(NODES)
        was_taken, self._taken = self._taken, not all(map(is_done, nodes))
        if was_taken:
            self._last_turn = world.clock.now
        for node in nodes:
            wanted = noted(node, "desiredConfig")
            if self._turns.setdefault(name_of(node), wanted) != wanted:
                self._turns[name_of(node)] = wanted
                self._turn_begins(node, wanted)

    def _hop_begins(self, release):
        world = self._world
        self._stage.tell(f"the cluster begins the update to {release}")
        self._stage.cue("hop")
        self._hop_began = world.clock.now
        self.disown(("channel", ""))
        if self._first_request and world.version not in self._backups and release != world.version:
            self._untold.add(release)
        if release == world.version:
            run = self._withdrawn_by
            is_watching = run and run is world.lease and not self._stage.was_silenced(run) and world.history.poll <= 5
            is_excused = not is_watching or self._stage.had_mishap(run) or "request" in world.touched
            require(is_excused, 6, "our withdrawal turns the cluster back under the run's eyes")
            abandoned = world.cluster_version["status"]["history"][1]["version"]
            self._untold.discard(abandoned)
            self._owed.discard(abandoned)

    def _turn_begins(self, node, wanted):
        world = self._world
        self._stage.tell(f"the cluster takes {name_of(node)}")
        self._stage.cue("turn")
        run, pool = world.lease, pool_of(node)
        if run and run.window_end and pool != "master" and not (run.has_stopped or self._stage.was_silenced(run)):
            since = max(run.window_end, run.began, self._away_until, world.touched.get(pool, 0))
            is_in_time = world.clock.now <= since + world.history.poll + VERDICT_TO_WRITE
            require(
                is_in_time or self._is_unseen_drain(pool, REACTION), 8, "a node is taken after the window has ended"
            )
        if world.ahead and pool_of(node) in self._held and release_of(world.api, wanted) != world.history.releases[0]:
            self._untold.add(pool_of(node))

    def _a_held_drain_is_rescued(self):
        world, run = self._world, self._world.lease
        is_watched = run and run.following and run.silent_since is None and self._stage.budget_is == "approved"
        node = is_watched and world.has("budget") and world.database_node
        is_held = node and noted(world.api.get(f"{NODES}/{node}"), "desiredDrain").startswith("drain")
        if not is_held or (world.cluster_version["spec"].get("desiredUpdate") and world.waiting_request):
            self._held_since = None
            return
        self._held_since = self._held_since or world.clock.now
        is_due = world.clock.now - self._held_since > RESCUE
        require(not is_due, 3, "a run watches an approved budget hold a drain, and does not relax it")

    def _a_lost_pause_is_made_again(self):
        world, run = self._world, self._world.lease
        if self._held and run and run.following and world.ahead and not self._stage.was_silenced(run):
            for pool in self._held:
                since = max(world.touched.get(pool, 0), run.following_since)
                require(world.is_paused(pool) or world.clock.now < since + REACTION, 6, "a lost pause stays lost")

    def after_step(self, run):
        require(run.steps < MOST_STEPS, 7, "a run does not end")

    def ended(self, run):
        world = self._world
        if run.code:
            self._untold -= {word for word in self._untold if any(word in said for said in run.said)}
            is_blaming = any("Someone else has" in said and "changed the cluster" not in said for said in run.said)
            is_right = not is_blaming or "request" in world.touched or self._stage.had_mishap(run)
            require(is_right, 7, "a run stops for someone else's request, and there was none")
            # An update that never began, or that was turned back, leaves the next run a cluster like any other.
            is_called_off = world.version == world.history.releases[0] and not world.is_hop_coming
            if any(ACCEPTING in said for said in run.said) or (is_called_off and not self._taken):
                self._first_request, self._held = None, set()
            if not self._stage.had_mishap(run):
                self._nothing_is_left(run, "a run that has stopped")
            return
        require(not self._untold, 6, "exit code 0, and no run has told of a pool or a hop that moved unasked")
        is_there = world.version == run.asked.route[-1] and not world.updating_to
        require(
            is_there or (self._is_fresh("request", math.inf) and not world.ahead),
            6,
            "exit code 0 short of the route's end",
        )
        for pool in world.history.pools:
            is_due = pool in run.asked.resume_pools or not world.is_paused(pool)
            is_due = is_due or (self.is_ours(("pause", pool)) and not run.asked.control_plane_only)
            is_done_with = not is_due or not (world.is_behind(pool) or world.is_paused(pool))
            require(is_done_with or self._is_unseen_drain(pool), 6, "exit code 0 with a pool that is not up to date")
            is_meant = run.asked.control_plane_only or pool in world.history.paused or self._is_fresh(pool)
            is_seen_behind = world.is_behind(pool) and not self._is_unseen_drain(pool)
            if not is_due and not is_meant and is_seen_behind and self._first_request:
                require(world.paused_at[pool] < self._first_request, 6, "exit code 0 with a pool that someone paused")
        is_broken = world.is_workload_broken and not self._is_fresh("workload", VERDICT_TO_WRITE)
        require(not is_broken, 6, "exit code 0 with a workload that the update has broken")
        world.is_workload_broken = False
        self._nothing_is_owed("exit code 0")
        self._nothing_is_left(run, "exit code 0")

    def _nothing_is_left(self, run, when):
        world = self._world
        if world.lease or any(self._is_fresh(thing, VERDICT_TO_WRITE) for thing in world.touched):
            return
        is_idle = not world.is_hop_coming and not any(map(world.will_drain, world.history.pools))
        for kind, subject in self._ours if is_idle else ():
            is_wanted = kind == "pause" and (world.is_behind(subject) or world.version != world.history.releases[0])
            require(is_wanted, 3, f"{when} leaves the {kind} {subject} in place on an idle cluster")
