"""The health of operators, pools and nodes."""

from lab.cases.objects import MACHINE, STALL, node, operator, pool
from lab.gates import condition

CASES = {
    "operator_degraded": (STALL, operator(condition("Degraded", True)), operator(condition("Progressing", True))),
    "pool_degraded": (STALL, pool("a", condition("NodeDegraded", True)), pool("a", condition("Degraded", False))),
    "node_not_ready": (STALL, node("Unknown"), node(cordoned=True, annotations={f"{MACHINE}/state": "Working"})),
}
