"""What a later run makes of a change that was left to Git."""

import pytest

from lab.cases.objects import item
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.cluster.gitops import arrivals
from plugins.plugin_utils.model.course import ROUTE
from plugins.plugin_utils.model.handovers import Expected, Tracked
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

OLD, NEW = "4.20.8", "4.21.4"
BUDGETS = ["/apis/policy/v1/namespaces/shop/poddisruptionbudgets"]
RELAXED = [(("spec", "minAvailable"), {"value": 0})]
BEHIND = {"machineCount": 3, "updatedMachineCount": 1}


@pytest.fixture
def state(canned):
    def after(was, minimum, release, fields=RELAXED, is_temporary=True, is_done=True, workers=None, route=()):
        words = dict.fromkeys(("name", "rule", "object", "description", "path", "applier", "on_removal"), "a")
        stood, expected = {"from": OLD, "under_way": False} if is_temporary else None, [Expected(BUDGETS, "db", fields)]
        tracked = [Tracked(**words, origin={}, expected=expected, until_upgraded=stood, version=OLD, status=was)]
        history = [{"state": "Completed" if is_done else "Partial", "version": release}]
        history.append({"state": "Completed", "version": OLD})
        budgets = [] if minimum is None else [item("shop/db", spec={"minAvailable": minimum})]
        api = canned(
            clusterversions=[item("version", status={"history": history})],
            machineconfigpools=[workers] if workers else [],
            poddisruptionbudgets=minimum if isinstance(minimum, ApiError) else budgets,
        )
        snapshot = Snapshot(Upgrade.from_json([release, "4.22"]), [], {ROUTE: list(route)})
        for reads in (arrivals.first_reads, arrivals.second_reads):
            reader.fill(snapshot, api, list(reads(snapshot, tracked)))
        return next((one.status for one in arrivals.followed(snapshot, tracked)), "forgotten")

    return after


@pytest.mark.parametrize(
    ("was", "minimum", "release", "more", "expected"),
    [
        ("waiting", 1, OLD, {}, "waiting"),
        ("waiting", 0, OLD, {}, "arrived"),
        ("waiting", 1, NEW, {}, "forgotten"),
        ("waiting", 0, NEW, {}, "take_out"),
        ("arrived", 1, OLD, {}, "waiting"),
        ("arrived", 0, NEW, {"is_done": False}, "arrived"),
        ("arrived", 0, NEW, {"workers": item("worker", status=BEHIND)}, "arrived"),
        ("arrived", 0, NEW, {"workers": item("worker", spec={"paused": True}, status=BEHIND)}, "arrived"),
        ("arrived", 0, NEW, {"route": [NEW, "4.22.1"]}, "arrived"),
        ("arrived", 0, NEW, {"route": ["4.22.1"]}, "take_out"),
        ("take_out", 1, NEW, {}, "taken_out"),
        ("take_out", ApiError(403, "no"), NEW, {}, "take_out"),
        ("waiting", 0, NEW, {"is_temporary": False}, "arrived"),
        ("waiting", None, OLD, {"fields": []}, "arrived"),
        ("waiting", None, OLD, {}, "waiting"),
        ("take_out", 1, NEW, {"fields": []}, "taken_out"),
    ],
)
def test_a_change_is_followed_until_it_is_taken_out(state, was, minimum, release, more, expected):
    assert state(was, minimum, release, **more) == expected
