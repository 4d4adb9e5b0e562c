"""A request that has been written is not yet one that the cluster has accepted, and a refused one starts by itself."""

from __future__ import annotations

from dataclasses import replace

from .state import Kept, Request, State
from .steps import ROUNDS, Note, Step, stop, wait

ANSWER_SECONDS = 1800
"""The cluster first downloads the release, which can be slow."""
TRY_SECONDS = 300
"""One try of the cluster's can take four minutes, and the last try's refusal is shown throughout."""
GRACE = {"download": 2 * TRY_SECONDS, "backup_failed": 2 * TRY_SECONDS, "precondition": 240}
"""How long a refusal has to last. The cluster's copy of its reasons against an update has been seen to lag by 171 s."""
LOOK = "Look at oc adm upgrade"


def key_of(version: str) -> str:
    return f"request {version}"


def settle(state: State) -> Step | None:
    cluster = state.cluster
    if (withdrawal := state.find("withdrawal")) and (again := _ask_again(state, withdrawal)):
        return again
    if cluster.request and (state.own_request or (not cluster.updating_to and _is_welcome(state, cluster.request))):
        return _hear_answer(state, cluster.request)
    if cluster.loading and not cluster.request and not cluster.updating_to:
        why = f"The request for {cluster.loading} has been withdrawn, but the ClusterVersion still shows it."
        return wait(state, f"let go {cluster.loading}", why, min(2 * TRY_SECONDS, state.asked.timeout)) or _give_up(
            state, f"{why} Temporary changes stay, because the update may still begin. {LOOK}."
        )
    if waiting := _await_a_hidden_try(state):
        return waiting
    if withdrawal and not cluster.is_updating and _has_asked(state, withdrawal.subject):
        why = f"The cluster refused the update to {withdrawal.subject}, and the request was withdrawn."
        return _give_up(state, f"{why} {withdrawal.facts.get('refusal', '')}")
    return None


def _await_a_hidden_try(state: State) -> Step | None:
    """The cluster shows nothing of its first try until that is over, and goes through with it if the request goes."""
    own, cluster = state.find("request"), state.cluster
    if not own or cluster.is_updating or cluster.desired_image == own.subject or state.find("withdrawal"):
        return None
    why = "The request is no longer there, but the cluster may still be downloading its release."
    seconds = state.briefly(TRY_SECONDS) - own.age
    return Step("wait", why, "hidden try", seconds=seconds) if seconds > 0 else None


def _give_up(state: State, why: str) -> Step | None:
    return None if state.effort.stopped_by else stop(why)


def _has_asked(state: State, version: str) -> bool:
    """After another run's refusal, this one tries for itself."""
    return bool(state.tries(key_of(version))) and version in state.ahead


def _is_welcome(state: State, request: Request) -> bool:
    """Someone else's request for our next stop, which can no longer be withdrawn."""
    return request.is_accepted and request.version in state.ahead[:1]


def _ask_again(state: State, withdrawal: Kept) -> Step | None:
    """A try that was running when we withdrew has succeeded. Left alone, the cluster would turn a patch update back."""
    cluster, version, image = state.cluster, withdrawal.subject, str(withdrawal.facts.get("image"))
    # Once the cluster has loaded its old release again, a request would be a new hop, with no checks.
    has_begun = (
        (cluster.loading == version and cluster.has_loaded) if cluster.loading else cluster.updating_to == version
    )
    if not has_begun or cluster.desired_image or cluster.request or state.tries(key := f"again {version}") >= ROUNDS:
        return None
    why = f"The cluster has accepted the update to {version} after all, so it is requested again."
    return Step("request", why, key, version, image=image, may_fail=True)


def _hear_answer(state: State, request: Request) -> Step | None:
    version, own = request.version, state.own_request
    if not request.refusal or request.refusal == "backup" or not own:
        why = f"The cluster has yet to begin the update to {version}."
        if request.refusal == "backup":
            why = f"The cluster takes a backup of etcd of its own before it begins the update to {version}."
        if state.effort.stopped_by:
            return None
        return wait(state, f"answer {version}", why, min(ANSWER_SECONDS, state.asked.timeout)) or stop(
            f"The cluster has not begun the update to {version}, and has not refused it. The request stays, because "
            f"withdrawing one that is being accepted turns the cluster back. {LOOK}, and run the same command again "
            "to carry on."
        )
    why = f"The cluster refuses the update to {version} for now, and is about to try again. {request.message}"
    if not state.effort.stopped_by and (grace := wait(state, f"refused {version}", why, _grace(state, request))):
        return grace
    if state.tries(key := f"withdraw {version}") >= ROUNDS:
        return _give_up(state, f"The refused request for {version} could not be withdrawn. {LOOK}.")
    facts = {"image": own.subject, "refusal": request.message}
    note = Note("withdrawal", version, f"The request for {version} is being withdrawn", facts)
    why = f"The cluster refuses the update to {version}, which would start by itself once the cause is gone."
    return Step("undo", why, key, version, (own.name,), notes=(note,), may_fail=True)


def _grace(state: State, request: Request) -> float:
    """None behind someone else's hop: ours would start after it, with no backup of that release."""
    return 0 if state.cluster.updating_to else state.briefly(GRACE.get(request.refusal, 0))


def is_foreign(state: State) -> bool:
    """Any write of ours could be what that request waits for."""
    request = state.cluster.request
    return bool(request and not state.own_request and not _is_welcome(state, request))


def refuse_a_foreign_one(state: State) -> Step | None:
    if not (request := state.cluster.request) or not is_foreign(state):
        return None
    why = (
        f"Someone else has requested the update to {request.version}. It starts by itself once nothing blocks "
        "it, so any fix could set it off before the backup. If the cluster has refused it, withdraw it and run "
        "the same command again. To withdraw it, run"
    )
    return replace(stop(why), command=["oc", "adm", "upgrade", "--clear"])


def refuse_to_ask_twice(state: State, version: str) -> Step | None:
    if not state.tries(key_of(version)):
        return None
    return stop(f"Someone else has withdrawn the request for {version}. {LOOK}.")
