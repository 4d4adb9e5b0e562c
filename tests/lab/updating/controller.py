"""What the stand-ins share. Each is a step over the API's objects and a clock, with no thread and no sleep."""

import functools
import math
import time
from dataclasses import dataclass


@dataclass
class Delays:
    """In seconds. The defaults keep a test short, and `observed` has those of the real operators.

    One of `math.inf` holds its step until the test changes it.
    """

    render: float = 0.3
    """From a changed MachineConfig to the pool's spec."""
    status: float = 0.1
    """From a change of a pool or a node to the node controller's look at it."""
    daemon: float = 0
    """From a node's desiredConfig to its request for a drain."""
    cordon: float = 0
    eviction: float = 0.1
    """Between two tries."""
    drain_attempt: float = 90
    degrade: float = 3600
    """From the request for a drain to the state Degraded."""
    reboot: float = 0
    """The node is not ready for this long."""
    fetch: float = 0
    """Each try to download a release. No status is written meanwhile."""
    retry: float = 0.3
    """Between two tries of a refused request, if nothing prompts one."""
    begin: float = 0.1
    """From ReleaseAccepted to the entry in the history."""
    handover: float = 0.2
    """From there to the new cluster-version operator. Until then, clearing the request turns the cluster back."""
    operator: float = 0
    """Each ClusterOperator's own update."""
    upgradeable: float = 1
    """How stale the condition Upgradeable gets."""
    recheck: float = 0.2
    """The same after a refusal, or a change to the admin gates."""
    offers: float = 0
    etcd_backup: float = 1
    revision: float = 2
    """The rollout of a control plane operator's changed configuration."""

    @classmethod
    def observed(cls):
        """Those of a reboot, an operator, a backup and a revision depend on the machines, and are only plausible."""
        pools = {"render": 5, "status": 5, "daemon": 1, "cordon": 5, "eviction": 5, "reboot": 120}
        versions = {"fetch": 20, "retry": 15, "begin": 14, "handover": 2, "upgradeable": 120, "recheck": 15}
        return cls(**pools, **versions, offers=1, operator=120, etcd_backup=40, revision=300)


class Controller:
    watches = ()
    """The plurals of the kinds whose changes can give it work."""

    def __init__(self, api, clock, delays):
        self.api, self.clock, self.delays = api, clock, delays
        self._deadlines, self._awaited, self._stalled_until = {}, {}, 0
        self.wakes_at = 0
        """When it has work to do, even if no object changes."""

    def sync(self):
        raise NotImplementedError

    def step(self):
        if self.clock() < self._stalled_until:
            self.wakes_at = self._stalled_until
            return
        self._awaited = {}
        self.sync()
        self._deadlines = self._awaited
        self.wakes_at = min(self._deadlines.values(), default=math.inf)

    def wake(self):
        self.wakes_at = 0

    def stall(self, seconds):
        """As when its pod is moved, or it waits for its leader's lease."""
        self._stalled_until = self.clock() + seconds

    def has_waited(self, key, seconds):
        """Whether each step has asked with this key for so long. The wait then starts afresh."""
        now = self.clock()
        deadline = self._deadlines.setdefault(key, now + seconds)
        if now < deadline < math.inf:
            self._awaited[key] = deadline
        return now >= deadline

    def wait_afresh(self, key, seconds):
        if seconds < math.inf:
            self._deadlines[key] = self._awaited[key] = self.clock() + seconds

    def set_condition(self, status, kind, value, reason="", message=""):
        """None takes the condition out. The list is replaced, so `status` may be a shallow copy."""
        old = condition_of(status, kind)
        if value is None and not old:
            return
        if (old.get("status"), old.get("reason", ""), old.get("message", "")) == (str(value), reason, message):
            return
        conditions = [found for found in status.get("conditions", ()) if found is not old]
        if value is not None:
            since = old["lastTransitionTime"] if old.get("status") == str(value) else stamp(self.clock())
            new = {"type": kind, "status": str(value), "reason": reason, "message": message}
            conditions.append({key: text for key, text in new.items() if text} | {"lastTransitionTime": since})
        status["conditions"] = sorted(conditions, key=lambda found: found["type"])

    def write_status(self, path, item, status, is_observed=True):
        """Returns the object. The lab's CRDs have no status subresource, so this write is a generation too."""
        generation = item["metadata"]["generation"]
        if status == item["status"] and (not is_observed or status.get("observedGeneration") == generation):
            return item
        status = {**status, "observedGeneration": generation + 1} if is_observed else status
        return self.api.patch(path, {"metadata": as_read(item), "status": status})


def as_read(item):
    return {"resourceVersion": item["metadata"]["resourceVersion"]}


def condition_of(status, kind):
    for found in status.get("conditions", ()):
        if found["type"] == kind:
            return found
    return {}


def is_true(status, kind):
    return condition_of(status, kind).get("status") == "True"


def name_of(item):
    return item["metadata"]["name"]


@functools.lru_cache(maxsize=4096)
def stamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


@functools.cache
def numbers(version):
    return tuple(map(int, version.split(".")))


def minor(version):
    return numbers(version)[1]
