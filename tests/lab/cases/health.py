"""The health of operators, pools and nodes."""

from lab.cases import troubles
from lab.cases.objects import MACHINE, STALL, item, node, operator, pool, version
from lab.gates import condition


def _turn(minutes):
    nodes = [troubles.node(cordoned=minutes, state="Working", desiredConfig="new")]
    return {"machineconfigpools": [troubles.rolling_pool()], "api_nodes": nodes}


def _placed_on(role):
    pods = [troubles.pod(nodeSelector={f"node-role.kubernetes.io/{role}": ""})]
    return {"pods": pods, "api_nodes": [troubles.node()], "namespaces": [item(troubles.DNS)]}


CASES = {
    "update_refused": (
        "blocks_update",
        version(condition("ReleaseAccepted", False, "LoadPayload", "It is damaged.")),
        version(condition("ReleaseAccepted", True)),
    ),
    "update_stuck": (STALL, _turn(120), _turn(20)),
    "platform_pod_restart": (STALL, _placed_on("infra"), _placed_on("worker")),
    "operator_degraded": (STALL, operator(condition("Degraded", True)), operator(condition("Progressing", True))),
    "pool_degraded": (STALL, pool("a", condition("NodeDegraded", True)), pool("a", condition("Degraded", False))),
    "node_not_ready": (STALL, node("Unknown"), node(cordoned=True, annotations={f"{MACHINE}/state": "Working"})),
}
