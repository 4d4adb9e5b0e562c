"""Ids that name no rule of this run, most often because `remediation_rules` was left out."""

from __future__ import annotations

from collections.abc import Iterable

from ..base.errors import InputError, PlanError
from ..base.objects import Json
from ..base.text import did_you_mean, listing
from ..checks.catalogue import rules_with
from ..inputs.settings import OWN_RULE_HINT, Settings, unknown_rule
from ..model.plans import PLAN, PlanPart
from ..model.snapshot import APPROVE
from ..model.vaulted import VAULTED
from ..write.record_store import RecordStore
from .task import Task


def require_known(rules: Iterable[str], options: Json) -> None:
    known = rules_with(options)
    for rule in (rule for rule in rules if rule not in known):
        raise InputError(f"The role or task {unknown_rule(rule, known)}.")


def require_those_of_plan(part: PlanPart, options: Json) -> None:
    if lacking := sorted({change.rule for change in part.changes} - rules_with(options).keys()):
        raise PlanError(f"{PLAN} has changes of the rule {listing(lacking)}, which this run lacks. {OWN_RULE_HINT}")


def warn_of_idle_approvals(task: Task) -> None:
    """No error, because a fleet shares its approvals and need not share its rules."""
    for entry in task.session.options.get(APPROVE, ()):
        rule = entry.partition(":")[0]
        if rule not in task.session.rules and not set(rule) & set("*?["):
            hint = did_you_mean(rule, task.session.rules)
            named = "of that name" if entry in task.session.options.get(VAULTED, ()) else rule
            task.warn(f"The approval {entry} does nothing, because there is no rule {named}{hint}. {OWN_RULE_HINT}")


def check_against_records(task: Task, settings: Settings) -> None:
    """`restore` knows a user's rule by its undo records. Once those are undone, a second run must not fail."""
    rules = rules_with(settings.options)
    named = dict.fromkeys(settings.only, "remediation_only") | dict.fromkeys(settings.skip, "remediation_skip")
    if named.keys() <= rules.keys():
        return
    recorded = {record.rule for record in RecordStore(task.api).newest_first()} - rules.keys()
    known = [*rules, *sorted(recorded)]
    for rule in (rule for rule in named if rule not in known):
        # It may be a slip for one of these.
        if recorded - named.keys() or did_you_mean(rule, rules):
            raise InputError(f"{named[rule]} {unknown_rule(rule, known)}.")
        task.warn(f"{named[rule]} names {rule}, which is no rule of this run and has nothing to undo on this cluster.")
