"""The first step of a run: check what the user gave, open the cluster, and say what there is to do on it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ansible.utils.display import Display

from ..access.lifetime import is_in_a_run
from ..base.errors import InputError, PlanError, RemediationError
from ..base.text import printable
from ..base.versions import Version
from ..checks.catalogue import RULES
from ..inputs import inventory, table, waiver_list
from ..inputs.settings import Settings, UpdateSettings
from ..journal.events import Halted, Noted, Opened
from ..journal.session import Session
from ..model import approvals
from ..model.plans import PLAN
from ..model.rule import INSTALLER_HOLDS, Rule
from ..model.vaulted import VAULTED
from ..model.waivers import WAIVERS
from ..read.identity import own_name
from . import carried_variables, reports, slips, snapshots
from .connection import (
    NO_CLIENT,
    find_client,
    host_label,
    identify_after_upgrade,
    identify_in_fleet,
    open_session,
    read_settings,
    require_the_cluster,
    session_on_gather,
)
from .plan import options_within, plan_of
from .task import Task, room_on_disk


def connect(task: Task, rules: list[str] | None, writes: bool, reads: bool, decide: snapshots.Decide) -> None:
    host, batch = task.acting_host, list(task.task_vars["ansible_play_batch"])
    # The masters are one cluster, and the first that answers speaks for it.
    name, peers = host_label(task), [host]
    if inventory.is_master(host, task.groups):
        peers = [master for master in task.groups["masters"] if task.is_delegated or master in batch]
    task.journal = task.workspace.open(name, *_chosen_cluster(task))
    for member in batch if task.is_delegated else [task.host]:
        task.workspace.assign(member, task.journal)
    if is_in_a_run():
        task.hold_the_lifeline()
    task.result.update(lead="", leads=False, assessed=False, rules=[], roles=[], last_roles=[], only=[])

    if not _is_open_already(task, peers):
        try:
            _open(task, name, rules, writes or task.playbook.writes)
        except RemediationError as error:
            _give_up(task, name, rules, error, is_last=host == peers[-1])
            return
    if not ((opened := task.journal.opened) and opened.session):
        return
    leads = opened.session.host == host
    task.result.update(lead=opened.session.host, leads=leads)
    if task.playbook.runs_installer and opened.session.upgrade.version.release >= (4, 0):
        batch_size = _batch(task)
        # The strategy free lacks the module pause, which a hook may use.
        strategy = "ansible.builtin.free" if batch_size > 1 else "ansible.builtin.linear"
        task.result.update(updates_itself=True, batch=batch_size, strategy=strategy)
    if leads and not inventory.node_hosts(task.groups):
        if reads:
            # If it fails, the task that would otherwise read meets the same error, and reports it.
            with suppress(RemediationError):
                task.result["snapshot"] = task.journal.save_snapshot(task.take_snapshot(rules, []).dumps())
        elif task.playbook.saves_plan:
            snapshots.assess(task, decide)
            task.result["assessed"] = True
    # A gather has no nodes to go to, and a run that has been halted changes none.
    if not (task.session.gather or task.journal.current(Halted)) if task.is_delegated else leads:
        known = task.session.rules
        _list_the_work(task, [known[rule] for rule in task.session.applicable if rule in (rules or known)])


def _batch(task: Task) -> int:
    """A cluster keeps a fork while it waits, and one with no fork would not be watched."""
    wanted, forks = UpdateSettings.read(task.variables).batch, int(task.task_vars["ansible_forks"])
    if min(wanted, len(task.groups.get("clusters", ()))) > forks:
        task.warn(f"Only {forks} clusters update at the same time. For {wanted}, add --forks {wanted}.")
    return min(wanted, forks)


def _chosen_cluster(task: Task) -> list[str]:
    """A user's playbook can run a role on one host for several clusters, and each has its own report."""
    try:
        return [task.variables.get(f"remediation_{key}", str, "") for key in ("kubeconfig", "context")]
    except InputError:
        return []  # Reading the settings reports it.


def _is_open_already(task: Task, peers: list[str]) -> bool:
    """By an earlier play of this playbook or, for a role that runs alone, by another master in this task."""
    if not (opened := task.journal.opened) or opened.playbook != task.playbook.name:
        return False
    others = set(peers) - {task.acting_host}
    return task.playbook.concludes or bool(opened.session and opened.session.host in others)


def _give_up(task: Task, name: str, rules: list[str] | None, error: RemediationError, is_last: bool) -> None:
    if not is_last:
        if not isinstance(error, InputError):
            Display().warning(printable(f"Trying the next master. {error}"))
        return
    states = dict.fromkeys(rules or RULES, "unknown")
    task.journal.add(Opened(_shown_name(task, name, None), task.playbook.name, None, states, host=name))
    if not task.playbook.concludes:
        raise error
    # The playbook's report fails with this message, so that it is given once.
    task.journal.fail(printable(task.hidden(str(error))), isinstance(error, PlanError))


def _list_the_work(task: Task, rules: list[Rule]) -> None:
    def has_work(rule: Rule) -> bool:
        """With no approval its role would only read what the last assessment reads again."""
        may_write = not rule.needs_approval or approvals.may_cover(task.session.options, rule.id)
        return bool(rule.role) and not rule.on_nodes and may_write

    task.result.update(
        rules=[rule.id for rule in rules],
        only=[rule.id for rule in rules if rule.id in task.session.only],
        roles=[rule.id for rule in rules if has_work(rule)],
        last_roles=[rule.role for rule in rules if rule.precedes_installer],
    )


def _open(task: Task, name: str, rules: list[str] | None, writes: bool) -> None:
    warnings = slips.check(task)
    settings = read_settings(task)
    if task.vaulted_values:
        settings.options[VAULTED] = task.vaulted_values
    if table.CLUSTER_ID.name in task.available and not settings.cluster_ids:
        raise InputError(f"{table.CLUSTER_ID} is set, but empty. Give the cluster's id, or remove the variable.")
    slips.require_known(rules or (), settings.options)
    carried_variables.note(task)
    if task.playbook.undoes and not task.playbook.concludes and "flexvolume_relabel" in settings.only:
        raise InputError(
            "The role restore does not change nodes. To undo flexvolume_relabel, run the playbook restore."
        )
    # These are used later on. A mistake in them must show before the first write.
    table.check(task.variables)
    earlier = reports.baseline(task)
    root = task.report_directory
    if not settings.gather:
        session = _live_session(task, name, settings, writes)
        open_session(task, _shown_name(task, name, session), session, rules)
    elif writes:
        raise InputError(f"{table.GATHER} can only be assessed. Remove it to work on the live cluster.")
    else:
        task.progress(f"Opening {settings.gather}")
        with room_on_disk():
            session, remark = session_on_gather(task.acting_host, settings, task.journal.directory / "gather")
        task.session = session = replace(session, server=task.hidden(session.server))
        require_the_cluster(settings, f"the cluster in {session.server}", session.cluster_id)
        open_session(task, _shown_name(task, name, session), session, rules)
        task.journal.add(Noted(remark))
    reports.recall(task, root, earlier)
    for warning in filter(None, (*warnings, settings.remark)):
        task.warn(warning)
    if not task.playbook.undoes:
        slips.warn_of_idle_approvals(task)
    server, upgrade = task.session.server, task.session.upgrade
    under_way = " (under way)" if upgrade.in_progress == upgrade.target else ""
    goal = f"That is past {upgrade.target}" if upgrade.is_past_target else f"The upgrade goes to {upgrade.target}"
    subject = f"The cluster in {server}" if task.session.gather else server
    task.progress(f"{subject} runs OpenShift {upgrade.version}. {goal}{under_way}.")


def _shown_name(task: Task, name: str, session: Session | None) -> str:
    """`session` is None for a cluster that could not be opened."""
    if not task.is_unnamed:
        return name
    access = session.access if session else getattr(vars(task).get("client"), "access", NO_CLIENT)
    context = "" if access.is_secret else access.context_in_use
    return own_name(task.api if session else None, access.server, context, session.cluster_id if session else "")


def _live_session(task: Task, name: str, settings: Settings, writes: bool) -> Session:
    playbook, options = task.playbook, settings.options
    plan = plan_of(task) if writes and playbook.follows_plan else None
    if approvals.FIXES in options and (plan or (playbook.runs_installer and plan_of(task))):
        raise InputError(f"{PLAN} and {approvals.FIXES} both say which fixes to make. Remove one of them.")
    if playbook.runs_installer:
        # They bring the write path, which an assessment goes without.
        from . import installer
        from .update import preconditions
    if playbook.runs_installer and playbook.concludes and installer.is_expected(task):
        installer.check_settings(task)
    access = find_client(task, settings, writes)
    if writes and not task.check_mode:
        access.require_named()
        slips.require_no_dry_run(task)
    if options.get(WAIVERS):
        options = waiver_list.as_of(options, task.api.now())
    if playbook.undoes or playbook.runs_installer:
        cluster_id, upgrade = identify_after_upgrade(task, settings)
        require_the_cluster(settings, access.server, cluster_id)
    if playbook.undoes:
        slips.check_against_records(task, settings)
    elif playbook.runs_installer and upgrade.version.release >= (4, 0):
        chosen = (settings.selected, settings.only, settings.skip)
        session = Session(task.acting_host, access, access.server, cluster_id, upgrade, *chosen, options)
        return preconditions.session_for_update(task, name, session, settings.target_version, plan_of(task))
    elif playbook.runs_installer and not playbook.concludes:
        raise InputError(
            f"{access.server} runs OpenShift {upgrade.version}, and the role upgrade updates only OpenShift 4. "
            "Use the playbook upgrade_control_plane, which runs the installer."
        )
    else:
        cluster_id, upgrade = identify_in_fleet(task, settings)
        require_the_cluster(settings, access.server, cluster_id)
    if playbook.runs_installer:
        UpdateSettings.refuse_on_openshift_3(task.variables)
        options = {**options, INSTALLER_HOLDS: installer.check_settings(task).hold_priority}
    if plan:
        part = plan.part_for(name, cluster_id, upgrade, settings.target_version)
        # A target that was only assumed for the plan stays an assumed one.
        if (assumed := Version.parse(part.target_version)) != upgrade.target:
            upgrade = replace(upgrade, target=assumed)
        options = options_within(task, options, plan, part)
    chosen = (settings.selected, settings.only, settings.skip)
    return Session(task.acting_host, access, access.server, cluster_id, upgrade, *chosen, options)
