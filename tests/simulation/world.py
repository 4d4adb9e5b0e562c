"""The cluster of a history, and the truth about it. Nothing here asks the collection's code."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

from lab import gates
from lab.rollout import layout
from lab.standins import crds
from lab.updating.config_operator import NODES, is_available, is_done, noted, pool_of, release_of
from lab.updating.controller import Delays, condition_of, is_true, minor, name_of, numbers
from lab.updating.memory import Clock, MemoryApi, Runner
from lab.updating.operators import Operators

from . import faults
from .history import EDGES
from .workloads import POD, Workloads

# Retries that change nothing are spaced out, and a node's short steps are joined, to keep a history cheap.
DELAYS = replace(Delays.observed(), daemon=0, cordon=0, eviction=30, retry=45, drain_attempt=math.inf)


class Record(NamedTuple):
    kind: str
    subject: str
    description: str
    rule: str
    made: float
    stood_at: str
    """The release that the control plane had completed."""
    facts: dict


def shape_of(history):
    nodes = [layout.Node(name, name.partition("-")[0]) for name in history.nodes]
    limits = {"worker": history.max_unavailable}
    return layout.Layout(nodes, [], [layout.Pool(p, limits.get(p), p in history.paused) for p in history.pools])


class World(Operators):
    def __init__(self, history, make_api=MemoryApi):
        self.history, self.clock = history, Clock()
        delays = replace(
            DELAYS, **{name: getattr(history, name) for name in ("fetch", "handover", "operator", "render")}
        )
        super().__init__(make_api(self.clock), self.clock, delays, EDGES)
        self.records = {}
        """By name, the oldest first."""
        self.lease = None
        """The run that holds it."""
        self.requester = ""
        """Who wrote the request that is in the spec: "us" or "someone"."""
        self.from_git = set(history.from_git)
        self.touched = {}
        """When someone else last changed each thing."""
        self.paused_at = {}
        """When someone else last paused each pool."""
        self.has_baseline = self.is_workload_broken = False
        """The first says that the cluster's health from before the update is on record."""
        self._build()
        self.runner = Runner(self.api, self.clock, self.controllers)

    def _build(self):
        history, api, start = self.history, self.api, self.history.releases[0]
        api.lay_out(shape_of(history))
        self.install(start, f"stable-4.{minor(start)}", [faults.PINNED] * ("runc" in history.faults))
        self.controllers.append(Workloads(api, self.clock, self.delays, pool=history.database_on))
        for path in (gates.GATES, gates.ACKS):
            gates.afresh(api, path)
        for path in (gates.HEALTH_CHECK, faults.API_SERVER):
            gates.afresh(api, path, spec={})
        self.plant_the_faults()

    def plant_the_faults(self):
        history = self.history
        faults.FIXABLE["health check"].fix(self)
        for fault in history.faults:
            if fault == "later gate":
                self.components.gates[history.releases[1]] = faults.gate_of(history.releases[1])
            else:
                faults.FIXABLE[fault].plant(self)

    def commit(self, said):
        """What a run has asked for. Git gets the channel, and lets go of the other fields."""
        for field, channel in re.findall(r"<(\w+) ?([\w.-]*)>", said):
            if field == "channel":
                self.api.patch(gates.VERSION, {"spec": {"channel": channel}})
            else:
                self.from_git.discard("request" if field == "request" else "pause")

    @property
    def cluster_version(self):
        return self.api.get(gates.VERSION)

    @property
    def version(self):
        return next(past["version"] for past in self.cluster_version["status"]["history"] if past["state"] != "Partial")

    @property
    def updating_to(self):
        last = self.cluster_version["status"]["history"][0]
        return last["version"] if last["state"] == "Partial" else ""

    @property
    def waiting_request(self):
        """One that the cluster has yet to accept."""
        wanted = self.cluster_version["spec"].get("desiredUpdate", {}).get("version", "")
        return wanted if wanted != self.versions.loaded["version"] else ""

    @property
    def is_hop_coming(self):
        """Also by a download that nothing shows."""
        is_loaded = self.versions.loaded["version"] != self.version
        return bool(self.updating_to or self.waiting_request or self.versions.fetching or is_loaded)

    @property
    def ahead(self):
        return [release for release in self.history.releases[1:] if numbers(release) > numbers(self.version)]

    def pool(self, name):
        return self.api.get(f"{crds.POOLS}/{name}")

    def is_paused(self, pool):
        return self.pool(pool)["spec"]["paused"]

    def nodes_of(self, pool):
        return [node for node in self.api.items(NODES) if pool_of(node) == pool]

    def is_behind(self, pool):
        """Also of a configuration that has yet to be rendered."""
        wanted = self.render.configuration(pool, self.api.items(crds.MACHINE_CONFIGS))["name"]
        return any(noted(node, "currentConfig") != wanted or not is_done(node) for node in self.nodes_of(pool))

    def will_drain(self, pool):
        """Now, or later with no word from anyone."""
        nodes = self.nodes_of(pool)
        if not all(map(is_done, nodes)):
            return True
        if self.is_paused(pool) and pool != "master":
            return False
        has_hop = {release_of(self.api, noted(node, "currentConfig")) for node in nodes} == {self.updating_to}
        return (self.is_behind(pool) and not self.is_paused(pool)) or (self.is_hop_coming and not has_hop)

    def has(self, fault):
        return faults.FIXABLE[fault].is_there(self)

    @property
    def database_node(self):
        return (self.api.find(POD) or {"spec": {}})["spec"].get("nodeName", "")

    @property
    def unavailable_nodes(self):
        """Apart from those whose turn it is."""
        return [name_of(node) for node in self.api.items(NODES) if is_done(node) and not is_available(node)]

    def operators_with(self, kind, status):
        found = self.api.items(crds.CLUSTER_OPERATORS)
        return [name_of(operator) for operator in found if is_true(operator["status"], kind) == status]

    @property
    def is_refusing(self):
        return condition_of(self.cluster_version["status"], "ReleaseAccepted")["status"] == "False"
