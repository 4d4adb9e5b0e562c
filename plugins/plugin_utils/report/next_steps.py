"""What the administrator is to do after a run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..base.text import count, listing
from ..journal.events import UpdateRun
from ..model.playbooks import ASSESS, REMEDIATE, RESTORE, UPGRADE, Playbook
from ..verdict.entries import ClusterEntry, FindingEntry, NextStep
from . import git_changes
from .groups import grouped, in_order_of_work
from .next_command import CommandLine
from .update_status import is_held_up
from .wording import about


def add(cluster: ClusterEntry, line: CommandLine, playbook: Playbook, plan: str) -> None:
    """The steps that the cluster has already are those of the rules' notes, for when nothing is left to fix."""
    cluster.next = [*git_changes.steps(cluster), *_steps(cluster, line, playbook, plan)]
    for entry in (entry for entry in cluster.not_checked if entry.cause == "monitoring"):
        entry.command = line.running(ASSESS, skipping=[unchecked.rule for unchecked in entry.rules])
    for finding in cluster.findings:
        if finding.approvals or finding.is_planned:
            entries = [approval.entry for approval in finding.approvals]
            finding.command = line.running(REMEDIATE, entries, fixes=[finding.name])


def _steps(cluster: ClusterEntry, line: CommandLine, playbook: Playbook, plan: str) -> Iterator[NextStep]:
    unrestored, restore = cluster.unrestored, _restore([cluster], line)
    installer = cluster.installer.status if cluster.installer else ""
    if cluster.update_run:
        yield from _after_update(cluster, cluster.update_run, line)
    elif cluster.errors and installer == "succeeded":
        yield NextStep("The installer need not run again. Correct the error, then:", restore)
    elif playbook.runs_installer and (how := cluster.service.how_to_start):
        yield NextStep(f"{how} To check the cluster before that, run:", line.running(ASSESS))
    elif cluster.errors:
        yield NextStep("Correct the error, then run the same command again.")
        if unrestored:
            yield NextStep("To put temporary changes back:", restore)
    elif not all(entry.until_upgraded for entry in unrestored):
        yield NextStep("Put the temporary changes back:", restore)
    else:
        if playbook.undoes and not unrestored:
            is_in_git = any(one.temporary and one.status in ("arrived", "take_out") for one in cluster.gitops)
            text = f"No temporary change is left{', except in Git' * is_in_git}. Before another upgrade:"
            yield NextStep(text, line.running(ASSESS))
        elif playbook.runs_installer:
            yield NextStep(_after_installer(installer, cluster.verdict))
        else:
            yield from _towards_ready(cluster, line, plan)
        if unrestored:
            yield NextStep("After the upgrade, put the temporary changes back:", restore)


def _restore(clusters: list[ClusterEntry], line: CommandLine) -> str:
    return line.running(RESTORE, restoring={entry.rule for cluster in clusters for entry in cluster.unrestored})


def _fixing(
    text: str, findings: list[FindingEntry], line: CommandLine, approvals: Sequence[str] = (), plan: str = ""
) -> NextStep:
    """A plan, or else the list of findings, keeps the command from making a fix that was not shown."""
    names = list(dict.fromkeys(finding.name for finding in findings))
    cautions = [caution for finding in findings for caution in finding.cautions]
    cautions += [offer.caution for f in findings for offer in f.approvals if offer.caution and offer.entry in approvals]
    is_bound = plan or (line.has_plan and line.playbook == REMEDIATE and not approvals)
    command = line.running(REMEDIATE, approvals, plan, fixes=() if is_bound else names)
    return NextStep(text, command, bool(cautions), names)


def _towards_ready(cluster: ClusterEntry, line: CommandLine, plan: str) -> Iterator[NextStep]:
    is_to_be_driven = bool(plan and cluster.schedule and cluster.schedule.held_pools and not line.is_offline)
    is_to_be_driven &= not cluster.service.how_to_start
    if fixes := list((_towards_the_night if is_to_be_driven else _fixes)(cluster, line, plan)):
        yield from fixes
    elif cluster.verdict != "ready":
        gather = next((entry.gather for entry in cluster.not_checked if entry.gather), "")
        yield NextStep(f"{_left_to_do(cluster)}, then assess again:", line.running(ASSESS, gather=gather))
    elif update := cluster.running_update:
        text = "The update is under way, and these rules found nothing in its way. To see how far it has got:"
        if is_held_up(update):
            text = "The cluster reports trouble with its update, and these rules found no cause. If it lasts, run:"
        # A gather would only show the same moment again.
        yield NextStep(text, "oc adm upgrade" if line.is_offline else line.running(ASSESS))
    elif cluster.skipped_rules:
        yield NextStep("The rules that ran found nothing in the way of the upgrade. The others were not asked.")
        yield from cluster.next
    else:
        yield NextStep("None of the faults that these rules know is in the way of the upgrade.")
        yield from cluster.next


def _towards_the_night(cluster: ClusterEntry, line: CommandLine, plan: str) -> Iterator[NextStep]:
    """For a Control Plane Only update. `remediate` would make its temporary changes weeks too early."""
    if asking := [finding for finding in cluster.blockers if finding.approvals]:
        offers = [offer for finding in asking for offer in finding.approvals]
        text = "If you agree with these fixes, this puts them in the plan. The update makes each when it is needed:"
        command = line.running(ASSESS, [offer.entry for offer in offers])
        has_cautions = any(finding.all_cautions for finding in asking)
        yield NextStep(text, command, has_cautions, [finding.name for finding in asking])
    elif all(f.fix_suffices for f in cluster.blockers) and not any(f.is_in_doubt for f in cluster.findings):
        planned = [finding for finding in cluster.findings if finding.is_planned]
        text = "On the day of the update, run this with your backup command. Add --check to see its steps first:"
        has_cautions = any(finding.cautions for finding in planned)
        yield NextStep(text, line.running(UPGRADE, plan=plan), has_cautions, [finding.name for finding in planned])


def _left_to_do(cluster: ClusterEntry) -> str:
    if blockers := in_order_of_work(cluster, cluster.blockers):
        several = f"Fix the {len(blockers)} blockers above, starting with {blockers[0].object}"
        return several if len(blockers) > 1 else "Fix the blocker above"
    is_unread = cluster.unread and not cluster.doubts
    return "Make the missing checks possible" if is_unread else "Settle what is unknown above"


def _fixes(cluster: ClusterEntry, line: CommandLine, plan: str) -> Iterator[NextStep]:
    """One command makes every fix that has no caution. Advice is not pressed on the administrator."""
    planned = [finding for finding in cluster.findings if finding.is_planned]
    offers = [(offer.entry, offer.caution or f.cautions) for f in cluster.blockers for offer in f.approvals]
    cautioned = list(dict.fromkeys(entry for entry, caution in offers if caution))
    plain = list(dict.fromkeys(entry for entry, caution in offers if not caution))
    where = " on the live cluster" if line.is_offline else ""
    preview = "Add --check --diff to see the changes first:"

    def outcome(subject: str, unapproved: list[str]) -> str:
        waiting = set(unapproved)
        left = [f for f in cluster.blockers if not f.fix_suffices or any(a.entry in waiting for a in f.approvals)]
        if cluster.blockers and not left and not any(finding.is_in_doubt for finding in cluster.findings):
            return f"{subject} would make the cluster ready. "
        return f"{count(len(left), 'blocker')} would be left. " if left else ""

    def approving(text: str, entries: list[str]) -> NextStep:
        wanted = set(entries)
        asked = [f for f in cluster.blockers if any(approval.entry in wanted for approval in f.approvals)]
        return _fixing(text, [*planned, *asked], line, entries)

    # First, because the administrator may have left the others unapproved on purpose.
    if planned:
        text = f"To make the planned fixes{where}, run this. {outcome('The plan', [*plain, *cautioned])}{preview}"
        yield _fixing(text, planned, line, plan=plan)
    if plain:
        which = f"{'the other' if planned else 'the'} fixes{' that have no caution' * bool(cautioned)}"
        text = f"To approve and make {which}{' as well' * bool(planned)}{where}, run this."
        yield approving(f"{text} {outcome('They', cautioned)}{preview}", plain)
    if cautioned:
        text = f"Read the caution of each fix. If you agree, this approves and makes all the fixes{where}. "
        yield approving(text + outcome("They", []) + preview, [*plain, *cautioned])


def _after_update(cluster: ClusterEntry, run: UpdateRun, line: CommandLine) -> Iterator[NextStep]:
    if run.status == "updated" and cluster.errors:
        yield NextStep("The update need not run again. Correct the error, then check:", line.running(ASSESS))
    elif window := cluster.stopped_by_window:
        why = "has ended" if window == "ended" else "is too short for the next step"
        text = f"The maintenance window {why}. To go on, run this with the next window's end and your backup option:"
        yield NextStep(text, line.running(UPGRADE, in_next_window=True))
    elif cluster.errors:
        yield NextStep("Correct the error, then run the same command again. It carries on where the cluster is.")
    elif run.status == "planned":
        yield NextStep("To take these steps, run the same command without --check.")
    if run.paused_pools:
        text = f"The pool {listing(run.paused_pools)} is still on the old release. When its nodes may reboot:"
        yield NextStep(text, line.running(UPGRADE, resuming=run.paused_pools))


def _after_installer(status: str, verdict: str) -> str:
    if status == "succeeded":
        return f"{'Upgrade' if verdict == 'ready' else 'Fix the findings above, then upgrade'} the nodes."
    again = "run the same command without --check" if status == "planned" else "run the same command again"
    return f"Fix the blockers that are left above, then {again}."


def _planned_in_fleet(clusters: list[ClusterEntry]) -> Iterator[str]:
    """A sentence for each rule, with every caution."""
    planned = ((cluster.name, finding) for cluster in clusters for finding in cluster.findings if finding.is_planned)
    for found in grouped(planned, lambda pair: pair[1].rule).values():
        first, *others = (about(f.object, c.description) for _, f in found for c in f.changes if c.status == "planned")
        more = f" (and {len(others)} more like it)" * bool(others)
        yield f"Planned on {listing(dict.fromkeys(name for name, _ in found), 5)}: {first}{more}."
        yield from dict.fromkeys(f"Caution: {caution}" for _, finding in found for caution in finding.cautions)


def of_fleet(clusters: list[ClusterEntry], line: CommandLine, plan: str) -> list[NextStep]:
    """An approval is given for one cluster, so those commands are on each cluster's page."""
    steps: list[NextStep] = []
    if planned := [
        cluster for cluster in clusters if any(f.is_planned for f in cluster.findings) and not cluster.errors
    ]:
        steps += map(NextStep, _planned_in_fleet(planned))
        text = f"To make the planned fixes on {count(len(planned), 'cluster')}, run:"
        steps.append(
            _fixing(text, [f for cluster in planned for f in cluster.findings if f.is_planned], line, plan=plan)
        )
    if asking := [cluster for cluster in clusters if any(finding.approvals for finding in cluster.blockers)]:
        text = f"Fixes await your approval on {count(len(asking), 'cluster')}. Each cluster's page has the command."
        steps.append(NextStep(text))
    if changed := [cluster for cluster in clusters if cluster.unrestored]:
        text = f"Temporary changes are in place on {count(len(changed), 'cluster')}. After the upgrade, put them back:"
        steps.append(NextStep(text, _restore(changed, line)))
    return steps
