import json
from datetime import date, datetime

import pytest

from plugins.plugin_utils.base.codec import decode, encode
from plugins.plugin_utils.base.errors import ApiError, PlanError
from plugins.plugin_utils.base.text import now
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.inputs import plan_file, waiver_list
from plugins.plugin_utils.model import plans, waivers
from plugins.plugin_utils.model.decisions import Decision
from plugins.plugin_utils.model.details import Patch
from plugins.plugin_utils.model.plans import Plan, PlannedChange, PlanPart
from plugins.plugin_utils.model.records import Record

WAIVER = {"rule": "pool_paused", "object": "mast*", "reason": "Agreed", "expiry": "2999-03-31"}
FILE = "- rule: pool_paused\n  object: mast*\n  reason: Agreed\n  expiry: 2999-03-31\n"
PAUSED = {"machineconfigpools": [{"metadata": {"name": "master"}, "spec": {"paused": True}}]}


@pytest.mark.parametrize(
    "spelling",
    [
        *(date(2027, 3, 31), datetime(2027, 3, 31, 12), 20270331, "2027-3-31", "2027/03/31", "2027-03-31T00:00:00Z"),
        *("31.03.2027", "31/3/2027", "03/31/2027", "31-Mar-2027", "31st March 2027", "MARCH 31, 2027 5:00 PM"),
        *("Wed, 31 Mar 2027", " 31\u00a0Mar. 2027 "),
    ],
)
def test_ordinary_spellings_of_a_date(spelling):
    assert waiver_list.typed_date(spelling) == date(2027, 3, 31)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"expiry": "03/04/2027"}, "may be 2027-03-04 or 2027-04-03"),
        ({"expiry": "31/03/27"}, "four-digit year"),
        ({"expiry": "2027-02-30"}, "is not a date"),
        ({"expiry": "never"}, "is not a date"),
        ({"reason": " "}, "lacks reason"),
        ({"rule": "*"}, "no rule's id"),
        ({"objects": "a"}, "unknown key objects"),
        ({"Expires": "2999-01-01"}, "a key twice"),
        ({"object": 4.20}, "its object, 4.2, is not text"),
    ],
)
def test_a_faulty_waiver_is_refused(change, message):
    with pytest.raises(ValueError, match=f"entry 2: .*{message}"):
        waiver_list.parse([WAIVER, WAIVER | change], RULES)


@pytest.mark.parametrize(
    "content",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.upper().encode(),
        f"waivers:\n{FILE}".encode(),
        json.dumps([WAIVER | {"reason": "Agreed \U0001f44d"}], indent="\t").encode(),
    ],
)
def test_a_waived_finding_blocks_nothing_and_is_not_fixed(ask, tmp_path, content):
    (tmp_path / "waivers").write_bytes(content)
    options = {waivers.WAIVERS: waiver_list.parse(str(tmp_path / "waivers"), RULES), "remediation_approve": ["*"]}
    (finding,) = ask("pool_paused", ["4.16.1", "4.17"], options, **PAUSED)["findings"]
    assert (finding["status"], finding["blocking"], finding["changes"]) == ("waived", False, [])


def test_a_waiver_holds_through_its_last_day_and_never_for_what_was_not_read(ask):
    def status(expiry, **objects):
        options = {waivers.WAIVERS: waiver_list.parse([WAIVER | {"expiry": expiry, "object": "*"}], RULES)}
        return ask("pool_paused", ["4.16.1", "4.17"], options, **objects)["findings"][0]["status"]

    assert [status(expiry, **PAUSED) for expiry in (now()[:10], "2020-01-01")] == ["waived", "open"]
    assert status("2999-01-01", machineconfigpools=ApiError(403, "no")) == "unknown"


@pytest.fixture
def plan(ask):
    decision = ask("pool_paused", ["4.16.1", "4.17"], {"remediation_approve": ["*"]}, **PAUSED)
    (finding,) = decode(Decision, decision).findings
    changes = [PlannedChange.of(finding.rule, finding.object, change) for change in finding.changes]
    return Plan(clusters=[PlanPart("prod", "id", "s", "4.16.1", "4.17", ["*"], changes)])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            lambda text: text.replace("Unpause the pool", "Look at the pool"),
            "edited, in its change to pool_paused master",
        ),
        (str.upper, "not valid JSON"),
        (lambda text: text[:-9], "not valid JSON"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "has format 2"),
        (lambda text: text.replace('"4.17"', "4.20"), "a field is missing, or has been changed"),
        (lambda _: '{"schema": 1, "clusters": []}', "is not a plan"),
    ],
)
def test_a_plan_that_is_not_as_it_was_written_is_refused(plan, tmp_path, edit, message):
    (tmp_path / "plan").write_text(edit(json.dumps(encode(plan))))
    with pytest.raises(ValueError, match=message):
        plan_file.load(str(tmp_path / "plan"))


def test_a_change_that_was_struck_out_is_not_made(ask, plan):
    def changes():
        options = {"remediation_approve": ["*"], plans.PLAN: encode(plan.allowance(plan.clusters[0]))}
        return ask("pool_paused", ["4.16.1", "4.17"], options, **PAUSED)["findings"][0]["changes"]

    assert changes()
    plan.clusters[0].changes.clear()
    assert changes() == []


def test_a_plan_ends_with_the_version_that_it_was_made_at(plan):
    with pytest.raises(PlanError, match=r"made at 4\.16\.1, and the cluster now runs 4\.16\.2"):
        plan.part_for("prod", "id", Upgrade.from_json(["4.16.2", "4.17"]), None)


@pytest.mark.parametrize(
    ("rule", "versions"), [("scc_priority", ["3.6.1", "3.7"]), ("samples_operator", ["4.2.29", "4.3.18"])]
)
def test_a_change_that_was_not_put_back_cannot_be_waived(ask, rule, versions):
    options = {waivers.WAIVERS: waiver_list.parse([WAIVER | {"rule": rule, "object": "*"}], RULES)}
    left = Record(rule, "it", "Raise it", True, Patch(["/it"], "it", "uid", [])).to_config_map()
    (finding,) = ask(rule, versions, options, configmaps=[left])["findings"]
    assert (finding["status"], finding["blocking"], finding["evidence"][0][:8]) == ("open", True, "Raise it")
