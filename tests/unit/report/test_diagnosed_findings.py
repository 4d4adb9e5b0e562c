"""How the short summary lays out a stall that was followed to its cause."""

from lab.cases.objects import item
from lab.cases.troubles import AT_REST, webhook
from plugins.plugin_utils.journal.events import Decided, Opened
from plugins.plugin_utils.model.decisions import Decision, WeighedFinding
from plugins.plugin_utils.model.findings import Command
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import short_summary
from plugins.plugin_utils.verdict import assessment

CAUSE = f"The scheduler says: {'one node is taken, ' * 30}and the last failed."


def finding(rule, name, **fields):
    said = {"summary": f"The {name} is stuck.", "impact": "", "source": "", "effect": "stalls_update"} | fields
    return WeighedFinding(rule=rule, object=name, blocking=True, **said)


def summary(*findings):
    rules = dict.fromkeys(found.rule for found in findings)
    decided = Decided([Decision(rule, "found", True, [f for f in findings if f.rule == rule], []) for rule in rules])
    report = assessment.report([[Opened("prod", "", None, {}), decided]], ASSESS, check_mode=False)
    return short_summary.render(report.clusters[0], ASSESS)


def test_the_cause_and_the_cure_stay_whole_however_little_room_there_is():
    cure = f"Remove the taint. {'Take care. ' * 40}Then wait."
    evidence = [CAUSE, *(f"A webhook may have changed pod {number}." for number in range(9))]
    others = [finding("pool_degraded", f"pool-{number}", remedy="Wait. " * 99) for number in range(12)]
    text = summary(finding("operator_degraded", "dns", evidence=evidence, decisive=CAUSE, remedy=cure), *others)
    assert len(text.split("\n")) <= short_summary.ROOM
    assert [part in " ".join(text.split()) for part in (CAUSE, cure, "webhook")] == [True, True, False]


def test_a_cause_comes_before_what_may_be_another_symptom():
    text = summary(
        finding("operator_degraded", "console"),
        finding("operator_degraded", "dns", symptom_of=("pool_degraded:master",)),
        finding("pool_degraded", "master", evidence=[CAUSE], decisive=CAUSE),
    )
    assert text.index("1.  master") < text.index("2.  console")


def test_a_rule_that_foresaw_the_fault_shows_the_error_in_which_it_came_true():
    symptom = finding("pool_degraded", "worker", evidence=[CAUSE], decisive=CAUSE, symptom_of=("rhel_workers",))
    text = summary(symptom, finding("rhel_workers", "n1", evidence=[f"Fact {number}." for number in range(9)]))
    assert CAUSE in " ".join(text.split())


def test_a_long_cure_that_two_pools_share_is_printed_once():
    def degraded(pool):
        commands = [Command(f"To take step {number}, run", ["fix", pool]) for number in range(9)]
        return finding("pool_degraded", pool, evidence=[pool], decisive=pool, remedy="Mend it.", commands=commands)

    text = summary(degraded("master"), degraded("worker"))
    assert (text.count("fix master"), text.count("fix worker"), "The same as for 1." in text) == (9, 0, True)


def test_an_error_that_each_retry_logs_is_shown_once():
    logged = [f"Log of main: E0101 10:0{minute}:00.1 sync.go:1] the moon is full" for minute in range(3)]
    assert summary(finding("pool_degraded", "worker", evidence=logged, decisive=logged[-1])).count("moon") == 1


def test_a_traced_repair_comes_before_the_fix_that_bypasses_it(diagnose):
    hooks = {"validatingwebhookconfigurations": [webhook(failurePolicy="Fail")], "namespaces": [item("shop")]}
    service = item("policy/hook", spec={"selector": {"app": "hook"}, "ports": [{"port": 443}]})
    text = summary(*diagnose(AT_REST, services=[service], **hooks))
    assert text.index("To do: Repair") < text.index("Fix, if you approve")
