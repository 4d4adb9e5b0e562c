"""From an idle cluster to the request of a hop, or to the unpausing of a pool."""

from __future__ import annotations

from collections.abc import Collection

from ..base.text import listing
from ..cluster.rollout.drains import PoolState
from ..model.course import BACKUP_COMMAND, BACKUP_TAKEN
from . import cleanup, fixes, from_git, pauses, requests, window
from .state import Aim, Fault, State, Verdict
from .steps import ROUNDS, Note, Step, assess, named, stop, wait

OFFER_SECONDS = 330
"""The cluster asks the update service every two to five minutes."""
BACKUP_SECONDS = 3600
"""An older backup, as of a run that was killed, is taken again."""


def hop(state: State) -> Step:
    present, target = state.cluster.version, state.ahead[0]
    if refusal := requests.refuse_to_ask_twice(state, target):
        return refusal
    if not (verdict := state.verdict_on(aim := Aim(present, target))):
        return assess(aim)
    preparation = _Preparation(
        state, verdict, f"the update to {target}", state.hop_pools, fixes.in_the_way(verdict, state.hop_pools)
    )
    return (
        from_git.refuse_a_hop(state, verdict)
        or preparation.hopeless()
        or _lack_of_a_backup(state)
        or window.refuse_what_will_not_fit(state, verdict, preparation.what)
        or _reach_the_offer(state, verdict)
        or preparation.cure()
        or preparation.require_ready()
        or cleanup.on_the_way(state, preparation.what, state.hop_pools)
        or pauses.hold(state, aim)
        or preparation.fix_the_rest()
        or _await_the_control_plane(state, target)
        or _back_up(state, aim)
        or _request(state, verdict)
    )


def pool(state: State, paused: PoolState) -> Step:
    version, name = state.cluster.version, paused.name
    if step := pauses.refuse_to_resume_twice(state, paused) or _lift_what_held_the_pools(state, name):
        return step
    if not (verdict := state.verdict_on(aim := Aim(version, version, pool=name))):
        return assess(aim)
    if refusal := from_git.refuse_a_pool(verdict):
        return refusal
    if not paused.is_behind:
        return pauses.resume(state, paused, aim)
    # What would only refuse a new update does not stop a pool. Unpausing it can even be the cure.
    stalls = [fault for fault in fixes.in_the_way(verdict, {name}) if fault.stalls]
    preparation = _Preparation(state, verdict, f"the update of the pool {name}", {name}, stalls)
    return (
        preparation.hopeless()
        or window.refuse_what_will_not_fit(state, verdict, preparation.what)
        or preparation.cure()
        or preparation.require_ready()
        or cleanup.on_the_way(state, preparation.what, {name})
        or preparation.fix_the_rest()
        or pauses.resume(state, paused, aim)
    )


class _Preparation:
    """The fixes before one step. Those that can cure another blocker come first, so that no other is made in vain."""

    def __init__(
        self, state: State, verdict: Verdict, what: str, pools: Collection[str], blockers: list[Fault]
    ) -> None:
        self._state, self._aim, self.what = state, verdict.aim, what
        # The other pools are to stay as they are, so a fix that reboots nodes is not made for one pool.
        self._due = [f for f in fixes.due(verdict, pools) if not (verdict.aim.pool and f.rollout == "reboot")]
        self._left = [fault for fault in blockers if fault not in self._due]
        # Two rules can ask to relax one budget, and either fix will do.
        eased = {fault.object for fault in self._due if fault.is_for_drains}
        self._uneased = [fault for fault in self._left if not (fault.is_for_drains and fault.object in eased)]

    def hopeless(self) -> Step | None:
        """No fix is made where a missing approval or a missing permission would stop the step anyway."""
        unapproved = [fault for fault in self._uneased if fault.awaits_approval]
        return self._refuse([*unapproved, *(f for f in self._left if f.is_unread and not self._state.has_begun)])

    def cure(self) -> Step | None:
        cures = [f for f in self._due if f.is_cure and not f.is_for_drains and f.rollout in ("", "control_plane")]
        return self._fix(cures)

    def require_ready(self) -> Step | None:
        """A fix that is still to come may take a blocker with it. The next verdict shows whether it has."""
        is_rollout_due = any(fault.rollout and fault.is_cure for fault in self._due)
        left = [fault for fault in self._uneased if not (is_rollout_due and fault.may_pass and not fault.stalls)]
        if left and self._state.has_begun and all(fault.may_pass for fault in left):
            key = f"settle for {self.what}"
            return wait(self._state, key, named(left), self._state.patience, self._aim) or self._refuse(left)
        return self._refuse(left)

    def fix_the_rest(self) -> Step | None:
        """A rollout drains nodes too, so its fix comes after those that drains need."""
        step = self._fix(sorted(self._due, key=lambda fault: fault.rollout in ("reload", "reboot")))
        return step and step.noting(pauses.pools_note(self._state) if step.notes else None)

    def _fix(self, faults: list[Fault]) -> Step | None:
        return fixes.workaround(self._state, self.what, self._aim, faults) if faults else None

    def _refuse(self, faults: list[Fault]) -> Step | None:
        return stop(f"The cluster is not ready for {self.what}. {named(faults)}") if faults else None


def _reach_the_offer(state: State, verdict: Verdict) -> Step | None:
    target = verdict.aim.target
    if verdict.channel:
        if state.tries(key := f"channel for {target}") >= ROUNDS:
            return stop(f"Something keeps changing the channel back from {verdict.channel}, such as Argo CD.")
        return Step("channel", f"Change the channel to {verdict.channel}.", key, verdict.channel, aim=verdict.aim)
    if verdict.awaits_offer and state.has_begun:
        why, limit = f"The cluster has yet to be offered {target}.", min(OFFER_SECONDS, state.asked.timeout)
        if waiting := wait(state, f"offer {target}", why, limit, verdict.aim):
            return waiting
    return stop(verdict.objection) if verdict.objection else None


def _await_the_control_plane(state: State, target: str) -> Step | None:
    if not (busy := state.cluster.busy_operators):
        return None
    why = f"These operators are still rolling out new pods, so no backup can be taken: {listing(busy)}."
    return wait(state, f"operators for {target}", why, state.asked.timeout) or stop(why)


def _has_backup(state: State) -> bool:
    """A backup restores only its own release."""
    backup = state.find("backup", state.cluster.version)
    return bool(backup and backup.age <= BACKUP_SECONDS)


def _lack_of_a_backup(state: State) -> Step | None:
    present, asked = state.cluster.version, state.asked
    if asked.has_backup_command or present in asked.backed_up or _has_backup(state):
        return None
    why = (
        f"The update to {state.ahead[0]} needs an etcd backup of {present}, because a backup restores only its own "
        f"release. Take one, and run this again with {BACKUP_TAKEN}={present}. Or set {BACKUP_COMMAND}."
    )
    return stop(why).noting(Note("backup_due", present, f"A backup of {present} has been asked for"))


def _back_up(state: State, aim: Aim) -> Step | None:
    if _has_backup(state):
        return None
    present = state.cluster.version
    if state.tries(key := f"back up {present}") >= ROUNDS:
        return stop(f"The backup of {present} keeps getting too old before the cluster is ready for the update.")
    is_taken = not state.asked.has_backup_command
    why = f"Take no backup of {present}, because {BACKUP_TAKEN} says that you have one."
    older = tuple(kept.name for kept in state.of_kind("backup") if kept.subject == present)
    return Step("back_up", why if is_taken else "Run the backup command.", key, present, aim=aim, forgets=older)


def _request(state: State, verdict: Verdict) -> Step:
    target = verdict.aim.target
    if objection := state.cluster.objection:
        why = f"The update to {target} cannot start while the ClusterVersion says: {objection}"
        return wait(state, f"objection {target}", why, state.patience) or stop(why)
    why, earlier = f"Request the update to {target}.", tuple(kept.name for kept in state.of_kind("withdrawal"))
    step = Step("request", why, requests.key_of(target), target, image=verdict.image, aim=verdict.aim, forgets=earlier)
    return pauses.with_the_pools(state, step, hop=target)


def _lift_what_held_the_pools(state: State, pool: str) -> Step | None:
    """Such as a virtualization operator's own updates of workloads, which have to be back on before nodes drain."""
    if not (held := state.of_kind("before_pools")):
        return None
    if early := next((kept for kept in held if kept.obstacle), None):
        why = f"The pool {pool} has to stay paused until the change to {early.subject} is put back. {early.obstacle}"
        return (wait(state, "before pools", why, state.patience) if state.has_begun else None) or stop(why)
    return cleanup.undo(state, held, f"before {pool}", may_fail=False)
