"""Updating a capped operator and pausing a NodeHealthCheck: the rules, the write path and OLM's stand-in, in memory."""

import copy
from dataclasses import replace
from types import SimpleNamespace

import pytest

from lab import capped
from lab.cases import node_health
from lab.cases.supply import bundle, channel
from lab.standins import crds
from lab.standins.olm import Olm
from lab.updating.memory import Clock, MemoryApi
from plugins.plugin_utils.access import waits
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import ApiError, RemediationError
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model import edits
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.plans import PLAN, Plan, PlannedChange, PlanPart
from plugins.plugin_utils.write import handlers  # noqa: F401
from plugins.plugin_utils.write.handler import Handler

RULE, OURS = "olm_max_version", node_health.OURS
STEPS = ["db.v1.1.0", "db.v2.0.0"]
ARGO = {"annotations": {"argocd.argoproj.io/tracking-id": "db:operators.coreos.com/Subscription:ledger/db"}}
QUEUE = [
    {"schema": "olm.package", "name": "mq", "defaultChannel": "stable"},
    channel("mq", "stable", "1.0.0", "1.1.0"),
    *(bundle("mq", version) for version in ("1.0.0", "1.1.0")),
]


class KilledError(Exception):
    pass


def patched(item, operations):
    item = copy.deepcopy(item)
    for operation in operations:
        place, (_, *parents, key) = item, operation["path"].split("/")
        for parent in parents:
            place = place[parent]
        if operation["op"] == "test":
            assert place[key] == operation["value"]
        else:
            place[key] = operation.get("value")
    return item


class Bench:
    """OLM takes a step whenever the collection pauses. The collection's requests come here."""

    def __init__(self, snapshot_for, directory):
        self._snapshot_for, self._directory, self.clock = snapshot_for, directory, Clock()
        self.store, self.writes, self.on_request = MemoryApi(self.clock), [], lambda: None
        self.olm = Olm(self.store, capped.NAMESPACE, {}, self.clock)
        self.serve(capped.catalog("4.20", "4.21"))
        self.files = None
        crds.set_cluster_version(self.store, "4.20.8")

    def serve(self, catalog):
        self.olm.catalogs = dict.fromkeys(("4.20", "4.21"), catalog)

    def plant(self, approval="Manual", csv="db.v1.0.0", **more):
        capped.subscribe(self.olm, "db", csv, approval=approval, **more)
        return self.rest()

    def sleep(self, _seconds):
        self.clock.now += 1
        self.olm.step()

    def rest(self):
        for _ in range(25):
            self.sleep(1)
        return self

    def find(self, path):
        self.on_request()
        return self.store.find(path)

    def items(self, path):
        return self.store.items(path)

    def patch(self, collection, name, operations):
        self.writes.append(name)
        self.store.patch(f"{collection}/{name}", patched(self.store.get(f"{collection}/{name}"), operations))

    def findings(self, approve=(capped.APPROVAL,), versions=("4.20.8", "4.21"), rule=RULE, **options):
        files = self.files or capped.catalog_files(self.olm, self._directory)
        options |= {"remediation_catalogs": {minor: [path] for minor, path in files.items()}}
        options |= {"remediation_approve": list(approve), "olm_max_version_timeout": options.pop("timeout", 60)}
        objects = {plural: copy.deepcopy(list(self.olm.all(plural).values())) for plural in capped.KINDS}
        objects["clusterversions"] = [copy.deepcopy(self.store.get(capped.VERSION))]
        return decision(RULES[rule], self._snapshot_for([rule], list(versions), options, **objects)).findings

    def make(self, findings):
        lease = SimpleNamespace(hold=lambda: None, release=lambda: None)
        for change in (change for finding in findings for change in finding.changes):
            Handler.by_details[type(change.details)](
                change.details, SimpleNamespace(api=self, progress=print), lease
            ).make()

    def fix(self, *more, **options):
        self.make(self.findings((capped.APPROVAL, *more), **options))

    @property
    def spec(self):
        return self.store.get(capped.SUBSCRIPTION)["spec"]


@pytest.fixture
def bench(snapshot_for, tmp_path, monkeypatch):
    made = Bench(snapshot_for, tmp_path)
    monkeypatch.setattr(waits, "time", SimpleNamespace(monotonic=made.clock, sleep=made.sleep))
    return made


def plan_of(findings):
    changes = [PlannedChange.of(RULE, found.object, change) for found in findings for change in found.changes]
    return encode(Plan().allowance(PlanPart("c", "id", "server", "4.20.8", "4.21", [capped.APPROVAL], changes)))


@pytest.mark.parametrize("own_channel", ["stable", None])
def test_one_run_takes_every_step_and_stops_at_the_least_version(bench, own_channel):
    bench.plant(channel=own_channel)
    assert capped.is_refused(bench.store)
    bench.fix()
    assert capped.csvs(bench.store) == {"db.v2.0.0": "Succeeded"}
    assert (bench.rest().olm.installed, bench.writes) == (STEPS, ["install-1", "db", "install-2"])
    assert not capped.is_refused(bench.store)
    assert [found.blocking for found in bench.findings()] == [False]


def test_an_automatic_subscription_is_held_or_it_would_run_on_to_the_head(bench):
    (found,) = bench.plant("Automatic").findings()
    assert [(change.details.action, change.temporary) for change in found.changes] == [
        ("patch", True),
        ("switch_channel", False),
        ("update_operator", False),
    ]
    with pytest.raises(RemediationError, match="would run on to the head"):
        bench.make([replace(found, changes=found.changes[1:])])
    bench.make([found])
    assert capped.csvs(bench.rest().store) == {"db.v2.0.0": "Succeeded"}


def test_the_stand_in_runs_on_under_automatic_approval_and_ignores_a_channel_while_a_plan_waits(bench):
    bench.plant()
    bench.store.patch(capped.SUBSCRIPTION, {"spec": {"channel": "stable-2", "installPlanApproval": "Automatic"}})
    assert (list(bench.rest().olm.all("installplans")), bench.olm.installed) == (["install-1"], [])
    bench.store.patch(f"{capped.PLANS}/install-1", {"spec": {"approved": True}})
    assert capped.csvs(bench.rest().store) == {"db.v2.2.0": "Succeeded"}


@pytest.mark.parametrize(
    "entry", ["*", "olm_max_version:*", "olm_max_version:ledger/d?", "olm_max_version:ledger/db.v1.0.0"]
)
def test_only_the_subscriptions_own_name_approves(bench, entry):
    (found,) = bench.plant().findings([entry])
    assert (found.changes, len(found.proposed)) == ([], 3)
    assert [(own.entry, "cannot be undone" in own.caution) for own in found.approvals] == [(capped.APPROVAL, True)]
    assert all("cannot be undone" in change.details.back_out for change in found.proposed)


@pytest.mark.parametrize("approval", ["Manual", "Automatic"])
@pytest.mark.parametrize("pause", [0, 2])
def test_after_a_kill_in_any_state_the_same_plan_carries_on(snapshot_for, tmp_path, monkeypatch, approval, pause):
    def is_killed_at(number):
        bench, states = Bench(snapshot_for, tmp_path).plant(approval), set()
        monkeypatch.setattr(waits, "time", SimpleNamespace(monotonic=bench.clock, sleep=bench.sleep))
        reviewed = {PLAN: plan_of(findings := bench.findings())}

        def kill():
            states.add((bench.clock.now, len(bench.writes)))
            if len(states) > number:
                raise KilledError

        bench.on_request = kill
        try:
            bench.make(findings)
        except KilledError:
            bench.on_request = lambda: None
            for _ in range(pause):
                bench.sleep(1)
            bench.fix(timeout=99, **reviewed)
            assert capped.csvs(bench.store) == {"db.v2.0.0": "Succeeded"}, number
            assert (bench.rest().olm.installed, len(bench.writes)) == (STEPS, 3), number
            return True
        return False

    assert next(number for number in range(1000) if not is_killed_at(number)) > 8


def test_a_plan_allows_no_other_step(bench):
    reviewed = plan_of(bench.plant("Automatic").findings())
    bench.serve([*capped.catalog("4.20")[:2], channel("db", "stable-2", "2.2.0", v2_2_0={"skipRange": "<2.2.0"})])
    bench.olm.catalogs["4.20"] += capped.catalog("4.20")[3:]
    (found,) = bench.findings(**{PLAN: reviewed})
    assert (found.changes, "not in the plan" in found.remedy) == ([], True)


@pytest.mark.parametrize("is_superseded", [False, True])
def test_a_plan_with_another_operator_needs_that_ones_approval(bench, is_superseded):
    bench.serve([*capped.catalog("4.20"), *QUEUE])
    if is_superseded:
        bench.plant()
    capped.subscribe(bench.olm, "mq", "mq.v1.0.0")
    bench.rest() if is_superseded else bench.plant()
    with pytest.raises(RemediationError, match=r"also install mq.v1.1.0.* add olm_max_version:ledger/mq to"):
        bench.fix("olm_max_version:ledger/m*", "olm_max_version:other/mq")
    assert (bench.writes, bench.rest().olm.installed) == ([], [])
    bench.fix("olm_max_version:ledger/mq")
    assert set(capped.csvs(bench.rest().store)) == {"db.v2.0.0", "mq.v1.1.0"}
    assert ("install-1" in bench.writes) != is_superseded


def test_a_new_dependency_is_approved_by_its_csv(bench):
    catalog = [*capped.catalog("4.20"), *QUEUE]
    (needy,) = (own for own in catalog if own["name"] == "db.v2.0.0")
    needy["properties"].append({"type": "olm.package.required", "value": {"packageName": "mq"}})
    bench.serve(catalog)
    with pytest.raises(RemediationError, match=r"add olm_max_version:ledger/mq\.v1\.1\.0 to"):
        bench.plant().fix()
    bench.fix("olm_max_version:ledger/mq.v1.1.0")
    assert bench.olm.installed == [*STEPS, "mq.v1.1.0"]


def test_two_capped_operators_that_share_their_plans_both_arrive(bench):
    versions = {"1.0.0": "4.20", "1.1.0": "4.20", "1.2.0": "4.20", "1.3.0": None}
    bench.serve(
        [*capped.catalog("4.20"), channel("mq", "stable", *versions), *(bundle("mq", *v) for v in versions.items())]
    )
    capped.subscribe(bench.olm, "mq", "mq.v1.0.0")
    bench.plant().fix("olm_max_version:ledger/mq")
    assert not capped.is_refused(bench.rest().store)
    assert "mq.v1.3.0" in capped.csvs(bench.store)


def test_a_failed_plan_ends_the_fix_at_once_and_in_every_run(bench):
    bench.plant().olm.failing_plans["db.v1.1.0"] = "risk of data loss updating the CRD"
    for _ in range(2):
        began = bench.clock.now
        with pytest.raises(RemediationError, match=r"ledger/install-1 has failed.*risk of data loss"):
            bench.fix()
        assert (bench.clock.now - began < 5, bench.writes, bench.spec["channel"]) == (True, ["install-1"], "stable")


def test_a_csv_that_fails_is_waited_for_and_no_further_step_is_taken(bench):
    bench.plant().olm.failing_csvs["db.v1.1.0"] = "install timeout"
    with pytest.raises(RemediationError, match=r"after 60 s\. The CSV db.v1.1.0 is Failed: install timeout"):
        bench.fix()
    assert bench.writes == ["install-1"]
    bench.olm.failing_csvs.clear()
    bench.fix()
    assert bench.olm.installed == STEPS


def test_a_server_that_is_away_for_a_while_is_waited_for(bench):
    began = bench.plant().clock.now

    def restart():
        if began + 2 < bench.clock.now < began + 6:
            raise ApiError(503, "restarting")

    bench.on_request = restart
    bench.fix()
    assert bench.olm.installed == STEPS


@pytest.mark.parametrize(
    ("live", "said", "channel_after"),
    [
        (channel("db", "stable", "1.0.0", "1.1.0", "2.1.0"), "present channel leads on to db.v2.1.0", "stable"),
        (
            channel("db", "stable-2", "2.2.0", v2_2_0={"skipRange": "<2.2.0"}),
            "offers db.v2.2.0 in place of",
            "stable-2",
        ),
    ],
)
def test_a_step_that_the_catalog_file_does_not_have_is_not_approved(bench, tmp_path, live, said, channel_after):
    bench.plant().files = capped.catalog_files(bench.olm, tmp_path)
    bench.serve([*capped.catalog("4.20"), live])
    with pytest.raises(RemediationError, match=said):
        bench.fix()
    assert (bench.rest().olm.installed, bench.spec["channel"]) == (["db.v1.1.0"], channel_after)


def test_a_plan_that_waits_from_an_older_catalog_is_the_first_step(bench):
    bench.plant().serve([*capped.catalog("4.20"), channel("db", "stable", "2.2.0", v2_2_0={"skipRange": "<2.2.0"})])
    bench.fix()
    assert bench.olm.installed == ["db.v1.1.0", "db.v2.2.0"]


@pytest.mark.parametrize(
    ("last", "installed"), [(">=1.0.0 <2.1.0", ["db.v1.1.0", "db.v1.2.0", "db.v2.1.0"]), ("<1.0.0", [])]
)
def test_a_channel_is_left_only_at_its_head(bench, last, installed):
    old = channel("db", "stable", "1.0.0", "1.1.0", "1.2.0")
    new = channel("db", "stable-2", "2.0.0", "2.1.0", v2_0_0={"skipRange": "<1.2.0"}, v2_1_0={"skipRange": last})
    bench.serve([*capped.catalog("4.20"), bundle("db", "1.2.0", "4.20"), old, new])
    (found,) = bench.plant().findings()
    bench.make([found])
    assert (bench.olm.installed, "before its head" in found.remedy) == (installed, not installed)


def test_a_subscription_from_git_gets_its_plans_approved_and_is_never_edited(bench):
    (found,) = bench.plant(**ARGO).findings()
    bench.make([found])
    assert (bench.writes, found.is_partial_fix, found.handover) == (["install-1"], True, None)
    (found,) = bench.findings()
    assert (found.changes, found.handover.patches[0]["patch"]["spec"]) == ([], {"channel": "stable-2"})
    bench.store.patch(capped.SUBSCRIPTION, {"spec": {"channel": "stable-2"}})
    bench.fix()
    assert (bench.writes, bench.olm.installed) == (["install-1", "install-2"], STEPS)


def test_an_automatic_subscription_from_git_is_left_to_its_owner(bench):
    (found,) = bench.plant("Automatic", **ARGO).findings()
    assert (found.changes, found.proposed, "Argo CD" in found.remedy) == ([], [], True)
    assert found.handover.patches[0]["patch"]["spec"] == {"installPlanApproval": "Manual"}


def test_a_subscription_is_held_directly_where_git_sets_only_its_channel(bench):
    applied = {"kubectl.kubernetes.io/last-applied-configuration": '{"spec":{"channel":"stable"}}'}
    (found,) = bench.plant("Automatic", annotations=ARGO["annotations"] | applied).findings()
    assert ([change.step for change in found.changes], found.is_partial_fix) == (["hold"], True)


def test_helm_is_named_in_the_caution(bench):
    (found,) = bench.plant(labels={"app.kubernetes.io/managed-by": "Helm"}).findings()
    assert (len(found.changes), "Helm release would undo the fix" in found.cautions[0]) == (3, True)


def test_the_steps_of_a_later_hop_wait_for_its_release(bench):
    (found,) = bench.plant().findings(versions=("4.20.8", "4.22"))
    bench.make([found])
    (found,) = bench.findings(versions=("4.20.8", "4.22"))
    assert (found.changes, [release for release, _ in found.later_fixes]) == ([], [(4, 21)])
    (unapproved,) = bench.findings((), versions=("4.20.8", "4.22"))
    assert (unapproved.later_fixes, capped.APPROVAL in unapproved.evidence[-1]) == ((), True)
    bench.fix(versions=("4.21.4", "4.22"))
    assert bench.olm.installed == [*STEPS, "db.v2.1.0"]


def test_no_later_fix_is_promised_where_git_has_to_change_the_channel(bench):
    bench.serve(capped.catalog("4.21"))
    (found,) = bench.plant(**ARGO).findings(versions=("4.20.8", "4.22"))
    assert (found.later_fixes, found.evidence[-1].endswith("because the Argo CD application db sets it.")) == ((), True)


@pytest.mark.parametrize("versions", [("4.20.8", "4.20.9"), ("4.19.8", "4.20")])
def test_an_operator_that_is_not_in_the_way_is_left_alone(bench, versions):
    (found,) = bench.plant().findings(versions=versions)
    assert (found.blocking, found.changes, found.proposed) == (False, [], [])


@pytest.mark.parametrize(("approve", "causes"), [((), ()), ((capped.APPROVAL,), ("olm_max_version:ledger/db.v1.0.0",))])
def test_the_waiting_plan_is_no_blocker_of_its_own_once_the_fix_is_approved(bench, approve, causes):
    findings = bench.plant().findings(approve, rule="olm_stuck")
    assert [found.symptom_of for found in findings if found.object == "installplan/ledger/install-1"] == [causes]


@pytest.mark.parametrize(
    ("now", "state", "operation"),
    [
        (None, {"value": OURS}, {"op": "add", "value": [OURS]}),
        (["b", "a"], {"value": OURS}, {"op": "add", "value": ["b", "a", OURS]}),
        (["b", OURS, "a"], {}, {"op": "add", "value": ["b", "a"]}),
        ([OURS], {}, {"op": "remove"}),
    ],
)
def test_only_our_own_entry_of_a_list_is_written(now, state, operation):
    item = {"metadata": {"resourceVersion": "1"}, "spec": {"pauseRequests": now} if now else {}}
    _, *operations = edits.operations(item, {("spec", "pauseRequests", f"entry={OURS}"): state})
    assert operations == [{**operation, "path": "/spec/pauseRequests"}]
