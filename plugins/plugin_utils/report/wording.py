"""What the terminal, the page, Markdown and JUnit all say in the same words."""

import difflib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..base.command_lines import Aim, command_line
from ..base.text import count, listing
from ..checks.catalogue import RULES
from ..journal.events import ChangeOutcome, InstallerRun
from ..journal.session import NO_ID
from ..verdict.entries import (
    ClusterEntry,
    FindingEntry,
    NextStep,
    NotCheckedEntry,
    RecordEntry,
    Report,
    UnusedApproval,
    WaiverEntry,
)
from . import git_changes, update_status

CHANGE_LABELS = {"applied": "Done", "planned": "Would do", "failed": "Failed", "proposed": "Proposed"}
INSTALLER_STATES = {
    "not_started": "Not started.",
    "planned": "Not started, because this is check mode. It would be once the cluster is ready.",
    "running": "Running.",
    "succeeded": "Succeeded, from {from_version}.",
    "failed": "Failed with exit status {exit_code}.",
    "killed": "Killed by signal {signal}.",
}
WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+")
NAMED_ERRORS = 5
NAMED_RESOURCES = 30
HELD_UP = "updating with trouble"
READY_IN_PART = "ready as far as checked"
WINDOWS = {"ended": "stopped at the end of the window", "too_short": "stopped for a longer window"}
OUTCOMES = {
    "blocks": "Found a blocker",
    "unknown": "Could not tell",
    "advice": "Gave advice",
    "symptom": "Saw only the symptom of another finding",
    "waived": "Waived",
    "fixed": "Fixed",
    "clear": "Clear",
    "n/a": "Not applicable",
    "skipped": "Skipped",
}


def headline(cluster: ClusterEntry) -> str:
    """The verdict, but a cluster in the middle of an update is not ready for one."""
    if (run := cluster.update_run) and run.status in ("updated", "nothing_to_do"):
        done = "already there" if run.status == "nothing_to_do" else "updated"
        return "updated with trouble" if cluster.errors else f"{done}, pools paused" if run.paused_pools else done
    if cluster.stopped_by_window:
        return WINDOWS[cluster.stopped_by_window]
    if not (update := cluster.running_update):
        return cluster.verdict
    doing = "installing" if update.kind == "installation" else "updating"
    if cluster.verdict != "ready":
        return f"{cluster.verdict} while {doing}"
    return HELD_UP if update_status.is_held_up(update) else doing


def title(cluster: ClusterEntry) -> str:
    """The headline in capitals. A run of some rules does not speak for the others."""
    words = headline(cluster)
    if not (cluster.server and (skipped := cluster.skipped_rules)):
        return words.upper()
    ran = f"only {len(cluster.rules) - skipped} of {len(cluster.rules)} rules ran"
    return f"{(READY_IN_PART if words == 'ready' else words).upper()} ({ran})"


def purpose(cluster: ClusterEntry) -> str:
    what = "Record of an OpenShift update" if cluster.is_updated else "Change request for an OpenShift upgrade"
    return what + _service(cluster)


def _service(cluster: ClusterEntry) -> str:
    return f" on {cluster.provider}" * bool(cluster.provider) + " with a hosted control plane" * cluster.hosted


def verdict(cluster: ClusterEntry) -> str:
    """In a sentence."""
    if blockers := cluster.blockers:
        fixable = sum(finding.fix_suffices for finding in blockers)
        fix = f" The collection can fix {fixable if len(blockers) > 1 else 'it'}." if fixable else ""
        return f"The update is blocked by {count(len(blockers), 'finding')}.{fix}"
    if cluster.stopped_by_window and not any(finding.is_in_doubt for finding in cluster.findings):
        return "No blocker was found. The update needs another maintenance window."
    if cluster.verdict == "unknown":
        return "No blocker was found, but not everything could be checked, so the cluster does not count as ready."
    return f"The rules{' that ran' * bool(cluster.skipped_rules)} found nothing in the way of the update."


def change_labels(cluster: ClusterEntry) -> dict[str, str]:
    """After an update, a fix that is approved is nothing that the run has left undone."""
    return CHANGE_LABELS | {"planned": "Approved fix"} if cluster.is_updated else CHANGE_LABELS


def two_parts(cluster: ClusterEntry) -> list[tuple[str, str]]:
    """For a gather that lacks data."""
    parts = cluster.coverage
    return [("Platform", parts.platform.summary), ("Workloads", parts.applications.summary)] if parts else []


def gaps(cluster: ClusterEntry) -> Iterator[str]:
    if not cluster.server:
        yield "Nothing could be checked, because the cluster was not reached."
        return
    for entry in cluster.not_checked:
        yield entry.summary + f" That affects {count(len(entry.rules), 'rule')}." * bool(entry.rules)
    if doubts := [finding.object for finding in cluster.doubts]:
        yield f"It is unknown whether these are in the way: {listing(doubts, 4)}."
    if skipped := cluster.skipped_rules:
        yield f"This run left out {count(skipped, 'rule')}."


def comparison(cluster: ClusterEntry) -> str:
    if not ((compared := cluster.since_baseline) and compared.time):
        return ""
    if not compared.new and not compared.gone:
        return f"No finding is new or gone since {compared.time}."
    return f"Findings since {compared.time}: {len(compared.new)} new, {len(compared.gone)} gone."


def differences(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    if compared := cluster.since_baseline:
        for label, names in (("New", compared.new), ("Gone", compared.gone)):
            yield from ((label, f"{name.object} ({name.rule})") for name in names)


def fault(finding: FindingEntry) -> str:
    """Its kind in a sentence, the same on every cluster."""
    return RULES[finding.rule].looks_for() if finding.rule in RULES else finding.summary


def about(subject: str, sentence: str) -> str:
    return sentence if subject == "cluster" or subject in sentence.split() else f"{subject}: {sentence}"


def to_do(finding: FindingEntry) -> list[NextStep]:
    """The remedy leads up to the first command."""
    if not finding.commands:
        return [NextStep(finding.remedy)] if finding.remedy else []
    first, *others = (NextStep(f"{command.purpose}:", command.line) for command in finding.commands)
    return [NextStep(f"{finding.instructions} {first.text}".strip(), first.command), *others]


def to_do_with_own_login(cluster: ClusterEntry, finding: FindingEntry) -> list[NextStep]:
    """For a reader who does not have the administrator's kubeconfig."""
    aim = Aim(cluster_id=cluster.id or NO_ID) if cluster.gathered else Aim(server=cluster.server or "")
    commands = [replace(command, line=command_line(command.arguments, aim)) for command in finding.commands]
    return to_do(replace(finding, commands=commands))


def unused_approval(approval: UnusedApproval) -> str:
    nearest = f" Did you mean {approval.nearest}?" if approval.nearest else ""
    return f"The approval {approval.entry} is unused, because it matches no finding.{nearest}"


def idle_waiver(waiver: WaiverEntry) -> str:
    state = f"expired on {waiver.expiry}" if waiver.status == "expired" else "is unused"
    return f"The waiver of {waiver.rule} {waiver.object} {state}: {waiver.reason}"


def standing(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    return update_status.lines(cluster.update) if cluster.update else iter(())


def run(report: Report) -> str:
    mode = " in check mode" if report.check_mode else ""
    plan = f". Plan {report.plan.id}" if report.plan else ""
    return f"Written by {report.playbook or 'a role'}{mode} at {report.time}{plan}"


def upgrade(cluster: ClusterEntry) -> str:
    return _releases(cluster) + _service(cluster) if cluster.server else "not reached"


def _releases(cluster: ClusterEntry) -> str:
    if (run := cluster.update_run) and run.status in ("updated", "nothing_to_do"):
        start = (cluster.update_record or run).from_version
        return f"OpenShift {cluster.version}" + f", from {start}" * (start != cluster.version)
    if cluster.is_there and not cluster.installer:
        return f"OpenShift {cluster.version}, already at or past {cluster.target_version}"
    if (update := cluster.running_update) and (
        aside := update_status.in_place_of_a_target(update, cluster.target_version)
    ):
        return aside
    is_there = cluster.installer and cluster.installer.status == "succeeded"
    return f"OpenShift {cluster.version} " + ("after the installer" if is_there else f"to {cluster.target_version}")


def effect(finding: FindingEntry) -> str:
    if not finding.hop:
        return str(finding.effect.replace("_", " "))
    verb = {"stalls_update": "stalls", "advice": "matters for"}.get(finding.effect, "blocks")
    return f"{verb} the update from {finding.hop}" + (", and not this one" if finding.later else "")


def unchecked(entry: NotCheckedEntry) -> Iterator[tuple[str, str]]:
    """What one cause kept from being checked, as labelled lines, but for the summary and the command."""
    yield "Not read", listing(entry.resources, NAMED_RESOURCES)
    yield from (("Error", error) for error in entry.errors[:NAMED_ERRORS])
    if len(entry.errors) > NAMED_ERRORS:
        yield "Error", "There are more in report.json."
    is_optional = entry.cause == "not_inspected"
    for rule in entry.rules:
        yield "May miss", f"{rule.looks_for} ({rule.rule}{', advice only' * (rule.only_advice and not is_optional)})"
    if is_optional:
        yield "Verdict", "An inspection is optional, so the verdict does not depend on these checks."
    elif entry.rules and all(rule.only_advice for rule in entry.rules):
        yield "Verdict", "These checks only give advice, so the verdict does not depend on them."
    yield "To do", entry.remedy


def outcome(cluster: ClusterEntry, rule: str) -> str:
    """One word for a rule on a cluster."""
    own = [finding for finding in cluster.findings if finding.rule == rule]
    if any(finding.blocking for finding in own):
        return "blocks"
    statuses = {finding.status for finding in own}
    words = {"unknown": "unknown", "open": "advice", "waived": "waived", "fixed": "fixed"}
    # A rule that found something and has no finding has seen only another one's symptom.
    state = {"found": "symptom", "not_applicable": "n/a"}.get(cluster.rules[rule], cluster.rules[rule])
    return next((word for status, word in words.items() if status in statuses), str(state))


def outcomes(cluster: ClusterEntry) -> dict[str, list[str]]:
    """The rules, by their outcome."""
    by_outcome: dict[str, list[str]] = {}
    for rule in cluster.rules:
        by_outcome.setdefault(outcome(cluster, rule), []).append(rule)
    return {words: by_outcome[key] for key, words in OUTCOMES.items() if key in by_outcome}


def links(finding: FindingEntry) -> Iterator[tuple[str, str]]:
    by_address = {finding.source: "Source", finding.procedure or "": "Procedure"}
    yield from ((label, url) for url, label in reversed(by_address.items()) if WEB_ADDRESS.fullmatch(url))


def change(made: ChangeOutcome) -> str:
    return str(made.description) + (" (temporary)" if made.temporary else "")


def diff(made: ChangeOutcome) -> list[str]:
    return list(_diff(json.dumps([made.before, made.after])))


@lru_cache(256)  # Many objects get the same change, and each is shown in several formats.
def _diff(both: str) -> list[str]:
    def lines(value: Any) -> list[str]:
        if not isinstance(value, dict):
            return [] if value is None else [json.dumps(value)]
        texts = (f"{key}: {json.dumps(field, indent=2, ensure_ascii=False)}" for key, field in value.items())
        return [line for text in texts for line in text.split("\n")]

    before, after = map(lines, json.loads(both))
    compared = list(difflib.unified_diff(before, after, lineterm=""))[3:]
    return [" ..." if line.startswith("@@") else line for line in compared]


def remarks(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    """All but the findings, the errors and what is unrestored, each with its label."""
    shown = {made.description for finding in cluster.findings for made in finding.changes}
    shown |= (
        {made.undoing for made in cluster.update_record.changes}
        if cluster.update_record and cluster.is_updated
        else set()
    )
    for entry in (entry for entry in cluster.restored if entry.description not in shown):
        label = "Restored" if entry.status == "applied" else CHANGE_LABELS[entry.status]
        yield label, f"{entry.object}: {entry.description}"
    yield from (("Waiver", idle_waiver(waiver)) for waiver in cluster.waivers if waiver.status != "used")
    yield from (("Approval", unused_approval(approval)) for approval in cluster.unused_approvals)
    for name in cluster.since_baseline.new if cluster.since_baseline and cluster.update_run else ():
        yield "New", f"The rule {name.rule} reports {name.object}, which it did not before the update."
    yield from git_changes.remarks(cluster)
    yield from (("Note", note) for note in cluster.notes)
    if started := cluster.installer:
        yield "Installer", " ".join(_installer(started, cluster.version))
        if started.log:
            yield "Log", started.log


def all_remarks(cluster: ClusterEntry) -> list[tuple[str, str]]:
    errors = (("Error", error) for error in cluster.errors)
    left = (("Unrestored", unrestored(entry)) for entry in cluster.unrestored)
    return [*standing(cluster), *errors, *left, *remarks(cluster)]


def timeline(cluster: ClusterEntry) -> list[tuple[str, str]]:
    return [("Would" if step.planned else step.time.replace("T", " "), step.text) for step in cluster.timeline]


def unrestored(entry: RecordEntry) -> str:
    return f"{entry.object}: {entry.description} (changed at {entry.since} by the rule {entry.rule})"


def _installer(started: InstallerRun, version: str | None) -> Iterator[str]:
    yield INSTALLER_STATES[started.status].format(**vars(started))
    if started.added_arguments:
        yield f"It was given {' '.join(started.added_arguments)}, since this run's migration was clean."
    if started.held_priority:
        yield "The priority of privileged is held for its run."
        yield from (f"{line}." for line in started.exposure)
    if started.status == "succeeded" and started.from_version == version:
        yield f"The cluster still gives its version as {version}."
