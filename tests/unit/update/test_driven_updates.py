"""What a driven update decides without a server: its route, its approvals, and which fixes it needs."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from lab import gates
from lab.cases.gates import credentials, history
from lab.cases.objects import item, pool, version
from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.base.versions import Upgrade, Version
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.kinds.pools import POOLS
from plugins.plugin_utils.cluster.rollout import progress
from plugins.plugin_utils.model.course import OWN_CHANGES, Course, exact_releases
from plugins.plugin_utils.model.details import Patch
from plugins.plugin_utils.model.findings import Change, Finding
from plugins.plugin_utils.model.plans import Allowance, PlannedChange, PlannedHop, PlanPart
from plugins.plugin_utils.model.records import RECORDS, Record
from plugins.plugin_utils.model.waivers import Waiver, waiver_of
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.run.update import preconditions

PATCH = Patch(["/apis/policy/v1/namespaces/shop/poddisruptionbudgets"], "db", "uid", [], {"from": "4.16.9"})


def settings(control_plane_only=False, resume_pools=()):
    return SimpleNamespace(control_plane_only=control_plane_only, resume_pools=resume_pools)


def part(target, *stops):
    return PlanPart("c", "id", "server", "4.16.9", target, [], [], [PlannedHop(stop, "") for stop in stops])


@pytest.mark.parametrize(
    "typed", ["4.17.3,4.18.2", " 4.17.3, v4.18.2 ", ["4.17.3", "4.18.2-x86_64"], "['4.17.3', '4.18.2']"]
)
def test_a_route_is_read_however_it_is_typed(typed):
    assert exact_releases(typed) == ["4.17.3", "4.18.2"]


@pytest.mark.parametrize("typed", ["4.17", 4.2, [4.18], "4.17.z", "latest", "3.11.9", "4.18.2,4.17.3", "4.17.3,4.17.3"])
def test_a_route_has_only_exact_releases_in_order(typed):
    with pytest.raises(ValueError, match=r"not an exact release|oldest first"):
        exact_releases(typed)


def test_the_route_is_the_user_s_or_the_plan_s_or_the_target_alone():
    exact, minor = Version.parse("4.17.3"), Version.parse("4.18")
    assert preconditions.route_from([], exact, None, settings()) == ["4.17.3"]
    assert preconditions.route_from([], minor, part("4.18", "4.17.3", "4.18.2"), settings()) == ["4.17.3", "4.18.2"]
    assert preconditions.route_from([], None, part("4.17.3"), settings()) == ["4.17.3"]
    assert preconditions.route_from([], None, None, settings(resume_pools=["worker"])) == []
    for named, target, planned, words in (
        ([], None, None, "No release was named"),
        ([], minor, None, "4.18 is not an exact release"),
        ([], None, part("4.17"), "4.17 is not an exact release"),
        (["4.17.4"], None, part("4.17", "4.17.3"), "Make them agree"),
    ):
        with pytest.raises(InputError, match=words):
            preconditions.route_from(named, target, planned, settings())


@pytest.mark.parametrize(
    ("versions", "route", "control_plane_only", "words"),
    [
        (["4.16.9", ""], ["4.18.2"], False, "Name a release of 4.17"),
        (["4.16.9", "", "4.16.12"], ["4.17.3"], False, "not on this run's route"),
        (["4.17.3", ""], ["4.18.2", "4.19.1"], True, "end the route at 4.18"),
        (["4.16.9", ""], ["4.17.3", "4.18.2", "4.19.1"], True, "end the route at 4.18"),
        (["4.22.9", ""], ["5.0.3", "5.1.2", "5.2.1", "5.3.1"], True, "end the route at 5.2"),
    ],
)
def test_a_route_that_cannot_work_is_refused(versions, route, control_plane_only, words):
    with pytest.raises(InputError, match=words):
        preconditions.require_a_way(Upgrade.from_json(versions), route, settings(control_plane_only))


@pytest.mark.parametrize("route", [["4.22.9"], ["5.0.3", "5.1.2", "5.2.1"]])
def test_a_control_plane_only_update_may_go_as_far_as_the_next_eus_release(route):
    assert preconditions.require_a_way(Upgrade.from_json(["4.22.1", ""]), route, settings(True)) is None


@pytest.mark.parametrize(
    ("approved", "is_made"),
    [
        ("cloud_credentials:4.17", True),
        ("cloud_credentials:4.17.3", True),
        ("cloud_credentials:4.16", False),
        ("cloud_credentials:4.1*", False),
        ("cloud_credentials:cluster", False),
        ("*", False),
    ],
)
def test_cloud_permissions_are_attested_for_one_release(ask, approved, is_made):
    options = {"remediation_approve": [approved]}
    (finding,) = ask("cloud_credentials", ["4.16.9", "4.17.3"], options, **credentials({}))["findings"]
    assert bool(finding["changes"]) == is_made
    assert [approval["entry"] for approval in finding["approvals"]] == ([] if is_made else ["cloud_credentials:4.17"])


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        (["cloud_credentials:cluster"], ["cloud_credentials:4.17"]),
        (["*"], ["*", "cloud_credentials:4.17"]),
        (["cloud_credentials:4.17.3"], ["cloud_credentials:4.17.3"]),
    ],
)
def test_an_earlier_plan_approves_the_release_that_its_change_names(snapshot_for, stored, meant):
    snapshot = snapshot_for(["cloud_credentials"], ["4.16.9", "4.17.3"], {}, **credentials({}))
    (finding,) = RULES["cloud_credentials"].decide(snapshot)
    changes = [PlannedChange.of("cloud_credentials", "cluster", change) for change in finding.proposed]
    assert PlanPart("prod", "id", "server", "4.16.9", "4.17.3", stored, changes).consent == meant
    assert PlanPart("prod", "id", "server", "4.16.9", "4.17.3", stored, []).consent == stored


def test_a_pool_that_the_playbook_has_paused_is_not_unpaused_by_a_broad_approval(snapshot_for, canned):
    snapshot = snapshot_for(
        ["pool_paused"], ["4.17.3", "4.18"], {"remediation_approve": ["*"]}, **pool("worker", paused=True)
    )
    assert next(RULES["pool_paused"].decide(snapshot)).changes
    pause = Record(OWN_CHANGES, "worker", "Pause it", True, replace(PATCH, collections=list(POOLS.collections)))
    reader.fill(snapshot, canned(configmaps=[pause.to_config_map()]), [RECORDS])
    (finding,) = RULES["pool_paused"].decide(snapshot)
    assert (finding.changes, finding.proposed, "remediation_resume_pools=worker" in finding.remedy) == ([], [], True)


@pytest.mark.parametrize(
    ("running", "advice"), [("4.17.3", "keep the pool paused until"), ("4.18.2", "Unpause the pool first")]
)
def test_restore_does_not_advise_unpausing_half_way(snapshot_for, running, advice):
    past = dict.fromkeys((running, "4.17.3", "4.16.9"))
    behind = item("worker", spec={"paused": True}, status={"machineCount": 3, "updatedMachineCount": 0})
    objects = version(**history(*((name, "Completed", name) for name in past))) | {"machineconfigpools": [behind]}
    snapshot = snapshot_for(["pool_paused"], [running, running], **objects)
    assert advice in progress.why_not_wait(snapshot, [Record("pdb_blocks_drain", "shop/db", "", True, PATCH)])


def test_what_a_plan_approves_in_advance_counts_once_its_update_has_begun():
    rule, gate = RULES["admin_ack"], Finding(object=gates.GATE, summary="", changes=[Change("fix", "", PATCH)])
    allowed = Allowance("id", {}, [f"admin_ack:{gates.GATE}"])
    begun = replace(allowed, is_begun=True)
    answers = [allowed.allows(rule, gate), begun.allows(rule, gate), begun.allows(rule, replace(gate, object="other"))]
    assert answers == [False, True, False]


@pytest.mark.parametrize(
    ("objects", "is_waived"),
    [(["4.17.3"], True), (["4.17.3/A"], False), (["4.17.3/A", "4.17.3/B"], True), (["4.17.2/A", "4.17.2/B"], False)],
)
def test_a_release_is_waived_whole_or_by_each_of_its_risks(objects, is_waived):
    waivers = [Waiver("known_risk", name, "Weighed.", "2099-01-01", None, False) for name in objects]
    assert bool(waiver_of(waivers, "known_risk", "4.17.3", ["A", "B"])) == is_waived


def test_a_fix_that_needs_no_approval_also_warns_of_a_waiting_request(ask):
    config = {"metadata": {"name": "cluster"}, "spec": {"managementState": "Managed", "architectures": ["s390x"]}}
    named = {"remediation_target_version": ["4.3.18"]}
    for spec, is_warned in (({}, False), ({"desiredUpdate": {"version": "4.3.18"}}, True)):
        objects = version(spec=spec, **history(("4.2.29", "Completed", "old")))
        (finding,) = ask("samples_operator", ["4.2.29", "4.3.18"], named, configs=[config], **objects)["findings"]
        assert (bool(finding["changes"]), "This fix may start it" in str(finding["cautions"])) == (True, is_warned)


@pytest.mark.parametrize(
    ("options", "is_made"),
    [
        ({}, False),
        ({"remediation_target_version": ["4.20.9"]}, False),
        ({"remediation_target_version": ["4.21"]}, False),
        ({"remediation_target_version": ["4.21.4"]}, True),
        ({"remediation_route": ["4.21.4", "4.22.1"]}, True),
        ({"remediation_target_version": ["4.21.4"], **Course("4.21.4").as_option()}, False),
        (
            {"remediation_target_version": ["4.21.4"], "remediation_plan": {"id": "p", "acts": {}, "beside": ["*"]}},
            False,
        ),
    ],
)
def test_only_a_user_who_names_the_waiting_release_gets_a_fix_that_can_set_it_off(ask, options, is_made):
    spec = {"desiredUpdate": {"version": "4.21.4"}, "overrides": [{"kind": "Deployment", "unmanaged": True}]}
    objects = version(spec=spec, **history(("4.20.8", "Completed", "old")))
    options = {"remediation_approve": ["*"], **options}
    (finding,) = ask("cluster_version_overrides", ["4.20.8", "4.21.4"], options, **objects)["findings"]
    assert [change["sets_off"] for change in finding["changes"]] == ["4.21.4"] * is_made
    withdrawals = [command["arguments"] for command in finding["commands"]]
    assert (finding["blocking"], withdrawals) == (True, [["oc", "adm", "upgrade", "--clear"]] * (not is_made))


def test_every_rule_that_writes_to_openshift_4_reads_the_pending_request():
    writers = [rule for rule in RULES.values() if rule.role and not rule.on_nodes and not rule.precedes_installer]
    assert [
        rule.id for rule in writers if "the cluster version" not in (read.label for read in rule.all_resources)
    ] == []
