"""Why a replacement fits nowhere, in the scheduler's words, and the least that would change that."""

from collections import Counter
from functools import cached_property

from ....base.quantities import in_words
from ....base.text import count, listing
from .cohorts import CORDONED, NO_ROOM, TAINTED, Cohort, Reason
from .node_sets import NodeSet, members, union
from .plays import Stall, with_room

NODES_NAMED = 3


class Explanation:
    def __init__(self, stall: Stall) -> None:
        self._stall, self._now, self._stage = stall, stall.moment, stall.moment.stage
        own = {cohort.number: cohort for cohort in stall.limit.cohorts}
        self.held = [own[number] for number in self._now.movers[stall.node] if number in own]
        """One for each pod."""
        self.replacement: Cohort = max(stall.missing, key=lambda cohort: bool(self._now.candidates(cohort)))

    @cached_property
    def _filters(self) -> list[tuple[Reason, NodeSet]]:
        roomy = with_room(self._now, self.replacement.request)
        return sorted([*self.replacement.admitted, *self._now.relations(self.replacement), (NO_ROOM, roomy)])

    def _names(self, nodes: NodeSet) -> str:
        if nodes not in self._stage.named:
            self._stage.named[nodes] = listing(sorted(map(self._stage.name, members(nodes))), NODES_NAMED)
        return self._stage.named[nodes]

    def scheduler_says(self) -> str:
        """As in the pod's condition, where each node counts under the first filter that it fails."""
        left, said = self._stage.all_nodes, Counter[str]()
        for reason, passing in ((CORDONED, ~self._now.closed), *self._filters):
            if reason is NO_ROOM:
                lacking = (name for node in members(left) for name in self._lack(self._now.free[node], 1))
                said.update("Too many pods" if name == "pods" else f"Insufficient {name}" for name in lacking)
            else:
                said[reason.said] += (left & ~passing).bit_count()
            left &= passing
        reasons = ", ".join(sorted(f"{nodes} {words}" for words, nodes in said.items() if nodes))
        return f"0/{len(self._now.free)} nodes are available: {reasons}."

    def _lack(self, free: tuple[int, ...], pods: int) -> dict[str, int]:
        short = ((resource, amount * pods - free[resource]) for resource, amount in self.replacement.request)
        return {self._stage.resources[resource]: amount for resource, amount in short if amount > 0}

    def drained_too(self) -> str:
        return self._names(self._now.draining & ~(1 << self._stall.node))

    def cure(self) -> str:
        if self.replacement.refusal:
            is_bare = not self.replacement.pod.owners
            return (
                "Run the pods under a controller, such as a Deployment."
                if is_bare
                else "Make the pod's node selector agree with the project's node selector."
            )
        return self._other_nodes() or self._room() or self._volume() or self._constraint() or self._new_node()

    def _passing(self, but: tuple[Reason, ...] = ()) -> NodeSet:
        return self._stage.all_nodes & ~union(~passing for reason, passing in self._filters if reason not in but)

    def _other_nodes(self) -> str:
        """Where the pod would fit on a node that is closed at the same time."""
        turns, node = self._stage.turns, self._stall.node
        fitting = self._passing() & self._now.closed & ~(1 << node)
        if away := fitting & turns.away:
            return f"Repair or uncordon {self._names(away)}, where the pod would fit."
        for queue in (queue for queue in turns.queues if queue.nodes & fitting):
            where = (
                f"The pod would fit on {self._names(queue.nodes & fitting)}, if no drain ran there at the same time."
            )
            if queue.nodes >> node & 1:
                return f"Lower maxUnavailable of the pool {queue.pool}, which is {queue.max_unavailable}. {where}"
            own = next((other.pool for other in turns.queues if other.nodes >> node & 1), "")
            if own:
                first, second = sorted((own, queue.pool), key=lambda pool: pool != "master")
                return f"Keep the pool {second} paused until the pool {first} is updated. {where}"
        return ""

    def _room(self) -> str:
        """Each pod that is still held needs one more replacement to start. Each goes where the least is missing."""
        free, request = self._now.free, self.replacement.request
        pods = dict.fromkeys(members(self._now.candidates(self.replacement)), 0)

        def further_lack(node: int) -> float:
            return sum(min(1, max(0, pods[node] + 1 - free[node][resource] / amount)) for resource, amount in request)

        for _ in self.held if pods else ():
            pods[min(pods, key=further_lack)] += 1
        missing = [
            f"{_amounts(self._lack(free[node], number))} on {self._stage.name(node)}"
            for node, number in pods.items()
            if number
        ]
        each = _amounts(dict(self.replacement.pod.demands.requests)) or "nothing"
        return (
            f"Free {listing(missing, NODES_NAMED)}, or add a node with room for {count(len(self.held), 'pod')}. "
            f"Each pod requests {each}, and smaller requests help too."
            if missing
            else ""
        )

    def _volume(self) -> str:
        volumes = self.replacement.volumes
        unbound = tuple(reason for reason, _ in self._filters if reason.constraint or reason is NO_ROOM)
        if not volumes or (reach := self._passing(but=unbound)) & ~self._now.closed:
            return ""
        cure = "Move a replica and its data to another node"
        cure = cure if any(volume.is_local for volume in volumes) else "Add a node in the zone of the volume"
        where = f"only from {self._names(reach)}" if reach else "from no node"
        return f"{cure}: the volume of the claim {listing(volume.claim for volume in volumes)} can be reached {where}."

    def _constraint(self) -> str:
        """One that alone keeps the pod off a node. A taint is there on purpose, and the control plane's most of all."""
        loose = [reason for reason, _ in self._filters if reason.constraint]
        for reason in sorted(loose, key=lambda reason: reason is TAINTED):
            if opened := self._passing(but=(reason,)) & ~self._now.closed & ~self._stage.turns.reserved:
                if reason is TAINTED:
                    return f"Let the pod tolerate the taints of {self._names(opened)}, where it would then fit."
                return f"Loosen {reason.constraint}. Nothing else keeps the pod off {self._names(opened)}."
        return ""

    def _new_node(self) -> str:
        return (
            f"Add a node that {self.replacement.title} may use. No single change lets the pod run on an existing node."
        )

    def budget_cure(self) -> str:
        limit = self._stall.limit
        down = sum(len(cohort.homes) for cohort in limit.cohorts) + limit.unsure - limit.needed + len(self.held)
        return (
            f"To drain this node without other changes, the budget would have to allow {count(down, 'pod')} to be down."
        )


def _amounts(amounts: dict[str, int]) -> str:
    return " and ".join(in_words(resource, amount) for resource, amount in amounts.items())
