"""A history's first run, once in the simulation and once with the real playbook and rules on the lab's API server.

The lab has no simulated clock, so only events with a cue that it can give are replayed, and their delays are not.
"""

import threading
from types import SimpleNamespace

from lab import gates
from lab.driving import BYSTANDERS
from lab.processes import wait_for
from lab.rollout import layout
from lab.updating.controller import Delays, minor

from .faults import FIXABLE
from .history import EDGES
from .interference import Interference
from .stage import Stage
from .workloads import BUDGET
from .world import World, shape_of

OBJECTS = {"budget": "db", "health check": "workers", "gate": "admin-acks", "overrides": "version"}
BACKUP = 'touch begun; until [ -e over ]; do sleep 0.1; done; code=$(cat over); rm over; exit "$code"'


def _outcome(world, code, written):
    return {
        "exit code": code,
        "objects written": written,
        "history": [(past["version"], past["state"]) for past in world.cluster_version["status"]["history"]],
        "channel": world.cluster_version["spec"]["channel"],
        "reboots": sorted(world.machines.reboots),
        "paused": [pool for pool in world.history.pools if world.is_paused(pool)],
        "faults": [fault for fault in OBJECTS if world.has(fault)],
    }


class _FirstRun(Stage):
    def _try_again(self, seconds, repairs):
        self._is_over = True


def simulated(history):
    stage = _FirstRun(history).play()
    (run,) = stage.runs
    written = [
        OBJECTS[subject] if kind.endswith("fix") else subject if kind in ("pause", "unpause", "resume") else "version"
        for kind, subject in run.writes
    ]
    return _outcome(stage.world, run.code, written)


class _LabWorld(World):
    def __init__(self, history, running):
        shape, start = shape_of(history), history.releases[0]
        others = [layout.ROLE + pool for pool in history.pools if pool not in (history.database_on, "worker")]
        rules = [{"key": layout.ROLE + history.database_on, "operator": "Exists"}]
        rules += [{"key": key, "operator": "DoesNotExist"} for key in others]
        required = {
            "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchExpressions": rules}]}
        }
        pod = {"affinity": {"nodeAffinity": required}}
        shape.workloads.append(layout.Workload("db", 1, budget={"minAvailable": 0}, pod=pod))
        # Long enough for a cue to be acted on before the pools begin.
        running.build(shape, EDGES, f"stable-4.{minor(start)}", start, Delays(operator=0.3))
        vars(self).update(vars(running.operators), history=history, clock=SimpleNamespace(now=0))
        self.touched, self.paused_at, self.requester = {}, {}, ""
        for path in (gates.GATES, gates.ACKS):
            gates.afresh(self.api, path)
        self.plant_the_faults()
        wait_for(
            lambda: (it := self.api.get(BUDGET))["status"]["observedGeneration"] == it["metadata"]["generation"],
            "the budget",
        )


class _Replay:
    """It stands where the `Stage` does, for the interference."""

    def __init__(self, history, running, directory):
        self.world, self._directory = _LabWorld(history, running), directory
        self.judge = SimpleNamespace(disown=lambda change: None)
        self.failing_backups, self.is_over, self._cues = 0, threading.Event(), []
        self._hops = {history.releases[0]}
        running.on_moment = self._watch

    def cue(self, name):
        self._cues.append(name)
        for event in self.world.history.events:
            if (event.cue, event.count) == (name, self._cues.count(name)):
                getattr(Interference(self), event.kind)(event)

    def _watch(self, moment):
        if moment.version not in self._hops:
            self._hops.add(moment.version)
            self.cue("hop")

    def attend_to_backups(self):
        while not self.is_over.wait(0.1):
            if (self._directory / "begun").exists():
                (self._directory / "begun").unlink()
                self.cue("back_up")
                (self._directory / "draft").write_text(str(min(self.failing_backups, 1)))
                (self._directory / "draft").replace(self._directory / "over")


def replayed(history, running, play, directory):
    replay = _Replay(history, running, directory)
    approved = [f"{fixable.rule}:*" for name, fixable in FIXABLE.items() if name in ("health check", "overrides")]
    approved += [f"admin_ack:ack-4.{minor(release)}-example" for release in history.releases]
    approved += ["pdb_blocks_drain:shop/db"] * (history.budget_is == "approved")
    held = history.pools[1:] if history.control_plane_only else history.paused
    settings = {
        "remediation_route": ",".join(history.releases[1:]),
        "remediation_approve": ",".join(approved),
        "remediation_skip": BYSTANDERS,
        "remediation_control_plane_only": str(history.control_plane_only),
        "remediation_resume_pools": ",".join(held) if history.resume == "same" else None,
        "remediation_backup_command": ["sh", "-c", BACKUP],
        # A cordon is waited out to the end, and no other history has a wait that long.
        "remediation_upgrade_timeout": "5" if any(event.kind == "cordon" for event in history.events) else "120",
    }
    replay.cue("start")
    (attendant := threading.Thread(target=replay.attend_to_backups)).start()
    try:
        run = play("upgrade_control_plane", **settings)
    finally:
        replay.is_over.set()
        attendant.join()
    paths = (path for _, path in running.plane.writes_but_reviews() if not path.endswith("/token"))
    return _outcome(replay.world, run.code, [path.rpartition("/")[2] for path in paths if "/kube-system/" not in path])
