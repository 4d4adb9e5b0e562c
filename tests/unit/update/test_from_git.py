"""What the planner leaves to Git, by what the ClusterVersion and the pool say of it."""

import json
from dataclasses import replace

import pytest

from lab.cases.objects import item
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.update import from_git, observation
from plugins.plugin_utils.update.planner import next_step
from plugins.plugin_utils.update.state import Aim, Asked, State, Verdict

START, END = "4.20.8", "4.21.4"
UNTOLD = "it cannot be told"
HOLDING, AT_NIGHT, RESUMING = {"control_plane_only": True}, {"window_left": 9000}, {"resume_pools": ("worker",)}


def marks(spec):
    applied = {} if spec == UNTOLD else {"kubectl.kubernetes.io/last-applied-configuration": json.dumps({"spec": spec})}
    return {"annotations": {"argocd.argoproj.io/tracking-id": "a", **applied}}


@pytest.fixture
def plan(canned):
    def step(of_version=None, of_pool=None, is_paused=False, channel="", window_left=None, **asked):
        history, selector = [{"state": "Completed", "version": START}], {"matchLabels": {"role": "worker"}}
        api = canned(
            clusterversions=[
                item("version", kind="ClusterVersion", metadata=marks(of_version or {}), status={"history": history})
            ],
            machineconfigpools=[
                item(
                    "worker",
                    kind="MachineConfigPool",
                    metadata=marks(of_pool or {}),
                    spec={"paused": is_paused, "nodeSelector": selector},
                )
            ],
            nodes=[item("n1", metadata={"labels": {"role": "worker"}})],
        )
        snapshot = reader.fill(Snapshot(Upgrade.from_json([START, END]), []), api, observation.READS)
        reader.fill_appliers(snapshot, api, from_git.tools(snapshot))
        aim = Aim(START, START, pool="worker") if "resume_pools" in asked else Aim(START, END)
        verdict = Verdict(aim, channel=channel, image="image")
        verdict = replace(verdict, left_to_git=(left := from_git.left_to_git(snapshot, verdict)))
        wishes = Asked(() if aim.pool else (END,), has_backup_command=True, **asked)
        answer = next_step(State(wishes, observation.cluster_of(snapshot), (), verdict, window_left=window_left))
        patches = [one["patch"] for key in answer.objects if key in left for one in left[key].patches]
        return [patch["spec"] for patch in patches] if answer.key == from_git.KEY else answer.action

    return step


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ({"of_version": {"channel": "stable-4.21"}, "of_pool": {"paused": False}}, "back_up"),
        ({"of_version": {"upstream": "x"}, "channel": "stable-4.21"}, "channel"),
        ({"of_version": {"channel": "stable-4.20"}, "channel": "stable-4.21"}, [{"channel": "stable-4.21"}]),
        ({"of_version": {"desiredUpdate": {"version": START}}}, [{"desiredUpdate": None}]),
        ({"of_version": {"desiredUpdate": {"acceptRisks": []}}}, "back_up"),
        ({"of_version": UNTOLD}, [{"desiredUpdate": {"version": END, "image": "image"}}]),
        ({"of_version": UNTOLD, "channel": "stable-4.21"}, [{"channel": "stable-4.21"}]),
        ({"of_pool": {"maxUnavailable": 2}, **HOLDING}, "pause"),
        ({"of_pool": {"paused": False}, **HOLDING}, [{"paused": True}]),
        ({"of_pool": {"paused": False}, "is_paused": True, **HOLDING}, [{"paused": True}]),
        ({"of_pool": {"paused": True}, "is_paused": True, **HOLDING}, "back_up"),
        ({"of_pool": UNTOLD, "is_paused": True, **HOLDING}, "back_up"),
        ({"of_pool": {"paused": False}, **AT_NIGHT}, [{"paused": None}]),
        ({"of_pool": UNTOLD, **AT_NIGHT}, []),
        ({"of_pool": {"paused": True}, "is_paused": True, **RESUMING}, [{"paused": False}]),
        ({"of_pool": {"paused": False}, "is_paused": True, **RESUMING}, "resume"),
    ],
)
def test_a_run_stops_only_for_a_change_that_it_needs_and_that_git_would_undo(plan, cluster, expected):
    assert plan(**cluster) == expected
