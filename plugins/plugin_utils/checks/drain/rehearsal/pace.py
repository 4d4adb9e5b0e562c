"""How many nodes a pool can drain at once."""

from dataclasses import replace

from .node_sets import union
from .play import Play
from .stage import Stage
from .verdicts import plays_for


def largest_clean(stage: Stage, pool: str) -> int | None:
    """The largest `maxUnavailable` with no stall and no wait for a node but those that come one node at a time too.

    Stalls alone would be no measure: most budgets merely slow down a pool that is drained all at once.
    It is 0 if the pool stalls even one node at a time, and None if the pool has no node to drain. It is found by
    halving, so the number itself has been played, and not every smaller one.
    """
    if not (nodes := union(queue.nodes for queue in stage.turns.queues if queue.pool == pool)):
        return None

    def plays(number: int) -> list[Play]:
        changed = replace(stage, turns=stage.turns.with_max_unavailable(pool, number))
        return [Play(changed, seed) for seed in range(max(1, plays_for(stage) // 8))]

    singly = plays(1)
    anyway = [stall for play in singly for stall in play.stalls()]
    if any(nodes >> stall.node & 1 for stall in anyway):
        return 0
    stalling, waiting = {stall.limit for stall in anyway}, {number for play in singly for number in play.waited}

    def is_clean(play: Play) -> bool:
        return all(play.waited <= waiting and {stall.limit for stall in stuck} <= stalling for stuck in play.steps())

    clean, too_many = 1, nodes.bit_count() + 1
    while too_many - clean > 1:
        number = (clean + too_many) // 2
        clean, too_many = (number, too_many) if all(map(is_clean, plays(number))) else (clean, number)
    return clean
