"""An update's log: what it makes of the cluster, how it is stored, and how the reports show it."""

import json
from dataclasses import replace

import pytest

from lab.playbooks import VALIDATOR
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.journal.events import (
    Changed,
    ChangeOutcome,
    Compared,
    Decided,
    Failed,
    FindingName,
    Logged,
    Opened,
    RecordsListed,
    Undone,
    UpdateRun,
)
from plugins.plugin_utils.model import update_log
from plugins.plugin_utils.model.course import OWN_CHANGES
from plugins.plugin_utils.model.decisions import Decision, WeighedFinding
from plugins.plugin_utils.model.details import Patch, Receipt
from plugins.plugin_utils.model.findings import Change
from plugins.plugin_utils.model.health_note import BeforeAndAfter, Count, Tally
from plugins.plugin_utils.model.playbooks import UPGRADE
from plugins.plugin_utils.model.records import RECORDS, Record
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.model.update_log import LOGS, Backup, MadeChange, Run, Stage, Stall, UpdateLog
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import fleet, full_summary, markdown, page, short_summary
from plugins.plugin_utils.run.update import logbook
from plugins.plugin_utils.run.update.glance import Glance
from plugins.plugin_utils.update import observation
from plugins.plugin_utils.update.steps import Step
from plugins.plugin_utils.verdict import assessment

OLDER, START, ODD, EVEN = "4.16.1", "4.16.9", "4.17.3", "4.18.2"
HOSTILE = "<script>|\x1b[2J"


def at(hour, minute=0):
    return f"2026-03-01T{hour:02}:{minute:02}:00Z"


PAST = [(START, at(1), at(2)), (OLDER, at(0), at(0, 30))]
FIRST_HOP = [(ODD, at(10, 5), at(11)), *PAST]
STOOD = {"from": START, "under_way": False}
BUDGET = Patch(["/apis/policy/v1/namespaces/shop/poddisruptionbudgets"], "db", "uid", [], STOOD)
POOL = Patch(["/apis/machineconfiguration.openshift.io/v1/machineconfigpools"], "worker", "uid", [], STOOD)
RELAXED = Record("pdb_blocks_drain", "shop/db", "Relax it", True, BUDGET, stored_at=at(10, 1))
PAUSE = Record(OWN_CHANGES, "worker", "Pause the pool worker", True, POOL, stored_at=at(10, 2))
FINDING = WeighedFinding(
    object="shop/db",
    summary="The budget allows no eviction.",
    rule="pdb_blocks_drain",
    impact="",
    source="",
    effect="stalls_update",
    blocking=True,
    changes=[Change("fix", "Relax it", BUDGET, temporary=True)],
)


def receipt(name, time, **facts):
    return Record(OWN_CHANGES, name, "A note", False, Receipt(facts), stored_at=time)


@pytest.fixture
def see(canned):
    def glance(time, history=PAST, records=(), paused=False, updated=PAST[0][2]):
        """The pool worker is behind unless it was `updated` at some time."""
        entries = [
            {
                "version": version,
                "state": "Completed" if end else "Partial",
                "startedTime": start,
                "completionTime": end,
            }
            for version, start, end in history
        ]
        condition = {"type": "Updated", "status": str(bool(updated)), "lastTransitionTime": updated or at(0)}
        status = {"machineCount": 2, "updatedMachineCount": 2 if updated else 0, "conditions": [condition]}
        maps = [record.to_config_map() for record in records]
        for record, config_map in zip(records, maps, strict=True):
            config_map["metadata"]["creationTimestamp"] = record.stored_at
        api = canned(
            clusterversions=[{"metadata": {"name": "version"}, "spec": {}, "status": {"history": entries}}],
            machineconfigpools=[{"metadata": {"name": "worker"}, "spec": {"paused": paused}, "status": status}],
            configmaps=maps,
        )
        snapshot = reader.fill(Snapshot(Upgrade.from_json([START, EVEN]), [], time=time), api, observation.READS)
        found = snapshot.items(RECORDS)
        kept = observation.kept_of(snapshot, [record for record in found if record.rule == OWN_CHANGES], RULES, {})
        return Glance(snapshot, {record.name: record for record in found}, observation.cluster_of(snapshot), kept)

    return glance


def test_a_hop_that_ends_while_no_run_is_alive_has_the_clusters_own_times(see):
    log = logbook.opened(None, seen := see(at(10)), ODD)
    logbook.catch_up(log, seen)
    logbook.begin(log, seen, Step("request", "", subject=ODD), 70)
    logbook.catch_up(log, see(at(11, 10), FIRST_HOP, updated=None))
    assert log.stages == [Stage("hop", ODD, at(10, 5), "running", None, 70)]
    logbook.catch_up(log, see(at(20), FIRST_HOP, updated=at(11, 30)))
    assert (log.from_version, log.stages) == (START, [Stage("hop", ODD, at(10, 5), "finished", at(11, 30), 70)])


def test_a_pool_that_is_paused_again_gets_no_duration(see):
    log, resume = UpdateLog(START, START, at(10)), Step("resume", "", subject="worker")
    for time, is_paused in ((at(10), True), (at(10, 1), False), (at(11), True), (at(20), True)):
        logbook.catch_up(log, seen := see(time, paused=is_paused, updated=None))
        if time in (at(10), at(20)):
            logbook.begin(log, seen, resume, 30)
    logbook.catch_up(log, see(at(23), updated=at(20, 25)))
    assert [(stage.status, stage.finished) for stage in log.stages] == [("interrupted", None), ("finished", at(20, 25))]


def test_an_update_that_a_release_with_no_log_has_begun_is_told_from_its_records(see):
    records = [receipt(f"findings/{EVEN}", at(10)), receipt(f"backup/{START}", at(10, 3), by="command"), RELAXED]
    log = logbook.opened(None, seen := see(at(12), [(EVEN, at(11, 30), None), *FIRST_HOP], records), EVEN)
    logbook.catch_up(log, seen)
    assert (log.from_version, log.started, log.lacks_earlier_runs) == (START, at(10), True)
    assert [(stage.name, stage.status) for stage in log.stages] == [(ODD, "finished"), (EVEN, "running")]
    assert (log.backups, [c.object for c in log.changes]) == ([Backup(START, at(10, 3), "command")], ["shop/db"])


def test_each_change_is_listed_once_for_each_time_with_its_undoing(see):
    log = UpdateLog(START, EVEN, at(10))
    earlier = Record("cluster_role", "x", "From last year", False, replace(BUDGET, name="x"), stored_at=at(1))
    made = Changed(FINDING, ChangeOutcome.of(FINDING.changes[0], "applied"), [])
    deleted = Changed(FINDING, ChangeOutcome("fix", "Delete the pod", None, None, False, "applied"), [])
    undone = Undone("pdb_blocks_drain", "shop/db", ChangeOutcome.of_undo("Put it back", "applied"))
    logbook.catch_up(log, see(at(10, 2), records=[earlier, RELAXED]), [made, deleted])
    logbook.catch_up(log, see(at(10, 3), records=[earlier, RELAXED]))
    logbook.catch_up(log, see(at(11), records=[earlier]), undone=[undone])
    # A run is killed after it has made the change again, and restore takes that back.
    logbook.catch_up(log, see(at(13), records=[replace(RELAXED, stored_at=at(12))]))
    logbook.catch_up(log, see(at(14)))
    assert [(c.description, c.time, c.undone, c.undoing) for c in log.changes] == [
        ("Relax it", at(10, 1), at(11), "Put it back"),
        ("Delete the pod", at(10, 2), None, ""),
        ("Relax it", at(12), at(14), ""),
    ]


@pytest.mark.parametrize(
    ("to", "has_moved", "records", "end", "goes_on"),
    [
        (EVEN, True, [], EVEN, True),
        (EVEN, True, [], ODD, True),
        (ODD, True, [], ODD, True),
        (ODD, True, [PAUSE], EVEN, True),
        (ODD, True, [], EVEN, False),
        (EVEN, False, [receipt(f"findings/{EVEN}", at(10))], EVEN, True),
        (EVEN, False, [], EVEN, False),
    ],
)
def test_a_run_goes_on_only_with_the_log_of_its_own_update(see, to, has_moved, records, end, goes_on):
    found = UpdateLog(START, to, at(10), runs=[Run(at(10), at(10, 4), "ann", "bastion")])
    found.stages = [Stage("hop", ODD, at(10, 5), "finished" if has_moved else "requested")]
    found.changes = [MadeChange(OWN_CHANGES, "worker", PAUSE.description, True, at(10, 2))]
    log = logbook.opened(found, see(at(20), FIRST_HOP, records, paused=bool(records)), end)
    assert (log.to_version, [run.status for run in log.runs]) == (end, ["cut_short"] * goes_on)


@pytest.mark.parametrize(
    ("history", "pool", "is_there", "is_at_work", "status", "finished"),
    [
        (PAST, {}, False, True, "called_off", at(20)),
        ([(ODD, at(10, 5), None), *PAST], {}, False, True, "unfinished", None),
        (FIRST_HOP, {}, False, True, "unfinished", None),
        (FIRST_HOP, {"updated": None}, True, False, "unfinished", None),
        (FIRST_HOP, {"updated": None, "paused": True}, True, True, "pools_paused", None),
        (FIRST_HOP, {"updated": at(12)}, True, True, "complete", at(20)),
        (FIRST_HOP, {"updated": at(12)}, True, False, "complete", at(12)),
    ],
)
def test_a_log_is_closed_only_when_the_update_is_over(see, history, pool, is_there, is_at_work, status, finished):
    log = UpdateLog(START, ODD, at(10))
    logbook.catch_up(log, seen := see(at(20), history, **pool))
    logbook.settle(log, seen, is_there, is_at_work)
    assert (log.status, log.finished) == (status, finished)


def health(hour, before, after):
    return BeforeAndAfter(at(hour), at(hour + 1), [Tally("workloads", Count(before, 9), Count(after, 9))])


def test_health_is_compared_with_that_before_the_first_hop():
    log = UpdateLog(START, ODD, at(10))
    for compared in (health(10, 9, 8), None, health(20, 8, 7)):
        logbook.with_health(log, compared)
    assert log.health == replace(health(20, 9, 7), noted=at(10))


LOG = UpdateLog(
    START,
    ODD,
    at(10),
    at(12),
    "complete",
    [Run(at(10), at(10, 4), HOSTILE, "bastion", "cut_short"), Run(at(11), at(12), "bob", "laptop", "finished")],
    [Stage("hop", ODD, at(10, 5), "finished", at(11, 30), 70)],
    [Backup(START, at(10, 3), "command")],
    [MadeChange("pdb_blocks_drain", "shop/db", "Relax it", True, at(10, 1), at(11, 31), "Put it back")],
    [Stall(at(11, 10), ODD, "webhook_unreachable", "hook", f"hook: It does not answer. {HOSTILE}")],
    health(10, 9, 9),
)


@pytest.fixture
def stored(canned):
    def newest(*config_maps):
        snapshot = Snapshot(Upgrade.from_json([START, EVEN]), [])
        return update_log.newest(reader.fill(snapshot, canned(configmaps=list(config_maps)), [LOGS]).items(LOGS))

    return newest


def test_the_newest_log_is_read_back_whole_and_an_edited_one_is_not_believed(stored):
    old, new = update_log.to_config_map(UpdateLog(START, ODD, at(10)), 9), update_log.to_config_map(LOG, 10)
    assert (stored(new, old).log, stored(), list(new["metadata"]["labels"])) == (LOG, None, [update_log.LABEL])
    for text in ("", "[]", new["data"]["log.json"].replace("bob", "eve")):
        assert stored({**new, "data": {"log.json": text}}).log is None


def test_a_huge_log_fits_a_config_map_and_says_so(stored):
    changes = [MadeChange("rule", f"shop/{number}", "\u00e9" * 100, True, at(10)) for number in range(3000)]
    config_map = update_log.to_config_map(replace(LOG, changes=changes), 1)
    log = stored(config_map).log
    assert len(config_map["data"]["log.json"].encode()) <= update_log.MOST_BYTES
    assert (log.is_abridged, log.runs, log.changes[0], log.changes[-1]) == (True, LOG.runs, changes[0], changes[-1])


def reported(*events):
    decided = Decided([Decision("pdb_blocks_drain", "found", True, [FINDING], [])])
    report = assessment.report([[Opened("prod", "", None, {}), decided, *events]], UPGRADE, False)
    VALIDATOR.validate(json.loads(json.dumps(encode(report))))
    (cluster,) = report.clusters
    terminal = (" ".join(view.render(cluster, UPGRADE).split()) for view in (short_summary, full_summary))
    return report, [*terminal, markdown.render(report).replace("\\", ""), page.render(report)]


def test_a_good_update_reads_as_a_success_whatever_would_block_the_next():
    report, texts = reported(UpdateRun(ODD, [ODD], "updated"), Logged(LOG))
    for text in texts:
        record, _, rest = text.partition("What would block the next update")
        assert f"The cluster was updated from {START} to {ODD}." in record
        assert "1 hour 25 minutes, against an estimate of 1 hour 10 minutes" in record
        assert all(words in record for words in ("bob on laptop", "1 cut short", "does not answer", "9 of 9"))
        assert (FINDING.summary in record, rest.count(FINDING.summary)) == (False, 1)
        assert not any(words in text for words in ("is blocked", "Would do", "Change request", "\x1b"))
    assert all("Put it back" in text for text in texts[1:])
    assert ('<header class="ready">' in texts[-1], "<script>" in texts[-1]) == (True, False)
    (row,) = fleet.rows(report, (), lambda _: None)
    assert (report.clusters[0].verdict, row.tone, row.reasons[0][:19]) == ("blocked", "ready", "For the next update")


def test_an_update_that_has_left_a_new_blocker_is_not_green():
    new = Compared([FindingName(FINDING.rule, FINDING.object)], [], at(10))
    assert '<header class="unknown">' in reported(UpdateRun(ODD, [ODD], "updated"), Logged(LOG), new)[1][-1]


def test_a_run_that_has_stopped_shows_the_record_so_far_and_no_receipt_as_a_change():
    so_far = Logged(replace(LOG, to_version=EVEN, finished=None, status="unfinished"))
    records = RecordsListed([receipt(f"findings/{EVEN}", at(10)), replace(RELAXED, temporary=False)])
    report, texts = reported(UpdateRun(ODD, [EVEN], "stopped"), Failed("It went wrong."), so_far, records)
    assert all(f"is not over. Finished so far: the hop to {ODD}." in text for text in texts)
    assert ("The record so far" in texts[-1], '<header class="blocked">' in texts[-1]) == (True, True)
    assert [entry.object for entry in report.clusters[0].lasting] == ["shop/db"]
