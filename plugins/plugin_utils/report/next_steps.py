"""What the administrator is to do after a run."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.text import listing
from ..journal.events import UpdateRun
from ..model.playbooks import ASSESS, REMEDIATE, RESTORE, UPGRADE, Playbook
from .entries import ClusterEntry, FindingEntry, NextStep
from .next_command import CommandLine
from .update_wording import is_held_up


def add(cluster: ClusterEntry, line: CommandLine, playbook: Playbook, plan: str) -> None:
    cluster.next = list(_steps(cluster, line, playbook, plan))
    for entry in (entry for entry in cluster.not_checked if entry.cause == "monitoring"):
        entry.command = line.running(ASSESS, skipping=[unchecked.rule for unchecked in entry.rules])
    for finding in cluster.findings:
        if entries := [approval.entry for approval in finding.approvals]:
            finding.command = line.running(REMEDIATE, entries)
        elif _is_planned(finding):
            finding.command = line.running(REMEDIATE, plan=plan)


def _is_planned(finding: FindingEntry) -> bool:
    return any(change.status == "planned" for change in finding.changes)


def _steps(cluster: ClusterEntry, line: CommandLine, playbook: Playbook, plan: str) -> Iterator[NextStep]:
    unrestored, restore = cluster.unrestored, line.running(RESTORE)
    installer = cluster.installer.status if cluster.installer else ""
    if cluster.update_run:
        yield from _after_update(cluster, cluster.update_run, line)
    elif cluster.errors and installer == "succeeded":
        yield NextStep("The installer need not run again. Put the error right, then:", restore)
    elif cluster.errors:
        yield NextStep("Put the error right, then run the same command again.")
        if unrestored:
            yield NextStep("To put temporary changes back:", restore)
    elif not all(entry.until_upgraded for entry in unrestored):
        yield NextStep("Put the temporary changes back:", restore)
    else:
        if playbook.undoes and not unrestored:
            yield NextStep("No temporary change is left. Before another upgrade:", line.running(ASSESS))
        elif playbook.runs_installer:
            yield NextStep(_after_installer(installer, cluster.verdict))
        else:
            yield from _towards_ready(cluster, line, plan)
        if unrestored:
            yield NextStep("After the upgrade, put the temporary changes back:", restore)


def _towards_ready(cluster: ClusterEntry, line: CommandLine, plan: str) -> Iterator[NextStep]:
    pending = [finding for finding in cluster.findings if finding.status != "fixed"]
    if has_work := any(map(_is_planned, pending)):
        command = line.running(REMEDIATE, plan=plan)
        yield NextStep("Apply the workarounds (add --check --diff to preview them):", command)
    # What is not in the way of this upgrade is not pressed on the administrator.
    if approvals := [approval for finding in pending if finding.blocking for approval in finding.approvals]:
        plain = list(dict.fromkeys(approval.entry for approval in approvals if not approval.caution))
        how = "this approves the entries that have no caution" if plain else "put its entries here, with commas between"
        yield NextStep(f"Read what is proposed. If you agree, {how}:", line.running(REMEDIATE, plain or ["ENTRY"]))
    elif not has_work and cluster.verdict != "ready":
        has_findings = any(not finding.not_checked and (finding.blocking or finding.is_in_doubt) for finding in pending)
        what = "the findings above" if has_findings or not cluster.not_checked else "what was not checked"
        gather = next((entry.gather for entry in cluster.not_checked if entry.gather), "")
        yield NextStep(f"See to {what}, then:", line.running(ASSESS, gather=gather))
    elif not has_work and (update := cluster.running_update):
        text = "The update is under way, and these rules found nothing in its way. To see how far it has got:"
        if is_held_up(update):
            text = "The cluster reports trouble with its update, and these rules found no cause. If it lasts, run:"
        # A gather would only show the same moment again.
        yield NextStep(text, "oc adm upgrade" if line.is_offline else line.running(ASSESS))
    elif not has_work:
        yield NextStep("None of the faults that these rules know is in the way of the upgrade.")


def _after_update(cluster: ClusterEntry, run: UpdateRun, line: CommandLine) -> Iterator[NextStep]:
    if run.status == "updated" and cluster.errors:
        yield NextStep("The update need not run again. Put the error right, then check:", line.running(ASSESS))
    elif cluster.errors:
        yield NextStep("Put the error right, then run the same command again. It carries on where the cluster is.")
    elif run.status == "planned":
        yield NextStep("To take these steps, run the same command without --check.")
    if run.paused_pools:
        text = f"The pool {listing(run.paused_pools)} is still on the old release. When its nodes may reboot:"
        yield NextStep(text, line.running(UPGRADE, resuming=run.paused_pools))


def _after_installer(status: str, verdict: str) -> str:
    if status == "succeeded":
        return f"{'Upgrade' if verdict == 'ready' else 'See to the findings above, then upgrade'} the nodes."
    again = "run the same command without --check" if status == "planned" else "run the same command again"
    return f"See to what is left to you above, then {again}."
