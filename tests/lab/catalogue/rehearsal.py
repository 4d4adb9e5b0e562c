"""The fix of drain_stalls, for a drain that has begun. test_rehearsal.py has it under the real controllers."""

from ..cases.rehearsal import budget_for, pods
from ..rollout.layout import HOST, Node
from .planting import Entry

BUDGET = "/apis/policy/v1/namespaces/pinned/poddisruptionbudgets/api"
PODS = pods("99", namespace="pinned", nodeSelector={HOST: "worker-9"})
NODE = Node("worker-9").body()

ENTRIES = {
    "drain_stalls": Entry(
        "drain_stalls",
        ("4.21.3", "4.22.1"),
        {
            "/api/v1/nodes/worker-9": {**NODE, "spec": {"unschedulable": True}},
            **{f"/api/v1/namespaces/pinned/pods/{pod['metadata']['name']}": pod for pod in PODS},
            BUDGET: budget_for(PODS),
        },
        lambda plane: plane.api.get(BUDGET)["spec"].get("minAvailable") == 0,
        is_temporary=True,
    )
}
