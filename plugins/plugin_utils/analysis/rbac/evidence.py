"""Denials from crash-looping pods, events and named files, and whom each source may speak for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from ...access.files import user_files
from ...base.objects import Json, account_of, age, dig, name_of, namespace_of
from ...base.text import count, listing
from ...model.findings import TO_COLLECT, Finding, Note, unread
from ...model.rule import Option
from ...model.snapshot import CRASHED, Log, Read, Resource, Snapshot, warnings
from ...model.variables import number, words
from ..denials.denial import Denial
from ..denials.parser import parse
from .subjects import NOBODY, Subject

FILES, LOG_LIMIT = "cluster_role_log_files", "cluster_role_log_limit"
MAX_FILE_MEGABYTES = 256
MAX_PER_FILE = 10_000
MAX_PER_LOG = 2000
MAX_EVENT_LENGTH = 32_768
REPLICAS_READ = 2
# Between two crashes a container runs, and may even be ready.
RECENT = timedelta(minutes=15)


class Claim(NamedTuple):
    subject: Subject
    denial: Denial
    source: str


def _log_files(value: Any) -> list[Json]:
    files = []
    for name in words(value):
        denials = parse(user_files.read_text(name, MAX_FILE_MEGABYTES))
        if len(denials) > MAX_PER_FILE:
            raise ValueError(f"names {name}, which has more than {MAX_PER_FILE} different denials. Filter it first")
        files.append({"name": name, "denials": denials})
    return files


OPTIONS = {FILES: Option(_log_files, []), LOG_LIMIT: Option(number, 100)}


def _failing_containers(pod: Json) -> Json | None:
    containers = []
    for field in ("initContainerStatuses", "containerStatuses"):
        for status in dig(pod, "status", field, default=[]):
            is_waiting = dig(status, "state", "waiting", "reason") == "CrashLoopBackOff"
            ended = dig(status, "state", "terminated") or dig(status, "lastState", "terminated", default={})
            if is_waiting or (status.get("restartCount") and ended.get("exitCode")):
                is_down = is_waiting or not status.get("ready")
                containers.append({"name": status["name"], "down": is_down, "failed_at": ended.get("finishedAt")})
    if not containers or dig(pod, "status", "phase") in ("Succeeded", "Failed"):
        return None
    where = {"namespace": namespace_of(pod), "name": name_of(pod), "node": dig(pod, "spec", "nodeName")}
    workload = dig(pod, "metadata", "generateName") or name_of(pod)
    return {**where, "workload": workload, "account": account_of(pod["spec"]), "containers": containers}


def _denials_of_event(event: Json) -> Json | None:
    message = str(event.get("message"))[:MAX_EVENT_LENGTH]
    if not any(sign in message for sign in ("cannot", "to grant", "Forbidden (")) or not (denials := parse(message)):
        return None
    # The event's own namespace, since its writer chooses what involvedObject says.
    return {"namespace": namespace_of(event), "denials": denials[:MAX_PER_LOG]}


PODS = Resource("failing pods", ("/api/v1/pods",), keep=_failing_containers, large=True, sign=CRASHED, piecemeal=True)
EVENTS = warnings("events with denials", _denials_of_event)
BACK_OFFS = warnings(
    "back-off events", lambda e: {"namespace": namespace_of(e)} if e.get("reason") == "BackOff" else None
)


def _own_denials(user: str, text: str) -> list[Json]:
    denials = parse(text)
    own = [denial for denial in denials if denial.user == user]
    strangers = {denial.user for denial in denials} - {user}
    anonymous = not strangers.isdisjoint(NOBODY)
    return [{"denials": own[: MAX_PER_LOG + 1], "anonymous": anonymous, "strangers": bool(strangers - set(NOBODY))}]


class _Container(NamedTuple):
    pod: Json
    name: str

    @property
    def key(self) -> str:
        return f"{self.pod['namespace']}/{self.pod['name']}"

    @property
    def account(self) -> Subject:
        return Subject("ServiceAccount", self.pod["account"], self.pod["namespace"])

    @property
    def logs(self) -> list[Log]:
        keep = partial(_own_denials, self.account.user)
        return [
            Log(self.pod["namespace"], self.pod["name"], self.name, previous, keep, self.pod["node"])
            for previous in (True, False)
        ]


def _crash_looping(snapshot: Snapshot) -> list[_Container]:
    """Each namespace's first comes before any one's second, so that no tenant can crowd the others out."""
    replicas: Counter[tuple[str, ...]] = Counter()
    turns: Counter[str] = Counter()
    ranked = []
    for pod in [] if snapshot.failure(PODS) else snapshot.items(PODS):
        for status in pod["containers"]:
            if status["down"] or age(status["failed_at"], snapshot.time) < RECENT:
                replicas[alike := (pod["namespace"], pod["workload"], pod["account"], status["name"])] += 1
                if replicas[alike] <= REPLICAS_READ:
                    turns[pod["namespace"]] += 1
                    ranked.append((turns[pod["namespace"]], _Container(pod, status["name"])))
    return [container for _, container in sorted(ranked, key=lambda entry: entry[0])]


def _within_limit(snapshot: Snapshot) -> list[_Container]:
    return _crash_looping(snapshot)[: snapshot.options[LOG_LIMIT]]


def reads(snapshot: Snapshot) -> Iterator[Read]:
    yield from (EVENTS, BACK_OFFS)
    # A kubelet keeps telling of a container that crashes, so the pods of other namespaces need no look.
    is_blind = bool(snapshot.failure(BACK_OFFS))
    told = () if is_blind else tuple({event["namespace"] for event in snapshot.items(BACK_OFFS)})
    yield replace(PODS, within=told, is_suspected=is_blind)
    yield from (log for container in _within_limit(snapshot) for log in container.logs)


def collect(snapshot: Snapshot) -> Iterator[Claim | Finding | Note]:
    """The claims that count, and what could not be read or was passed over."""
    for resource in (PODS, EVENTS):
        if failure := snapshot.failure(resource):
            yield unread("cluster", f"Could not read {resource.key}: {failure}")
    yield from _from_pods(snapshot)
    yield from _from_events(snapshot)
    for file in snapshot.options[FILES]:
        denials = [Denial(*fields) for fields in file["denials"]]
        if not denials:
            yield Note(f"{file['name']} has no denial that a grant would cure.")
        if any(denial.user in NOBODY for denial in denials):
            yield Note(f"{file['name']} has anonymous requests. Their client lacks credentials, and not a grant.")
        yield from (Claim(_subject(d), d, f"the file {file['name']}") for d in denials if d.user not in NOBODY)


def _subject(denial: Denial) -> Subject:
    return Subject.of({"kind": "User", "name": denial.user})


def _from_pods(snapshot: Snapshot) -> Iterator[Claim | Finding | Note]:
    for container in _within_limit(snapshot):
        source = f"the log of pod {container.key}"
        failures = [log for log in container.logs if snapshot.failure(log)]
        seen = [snapshot.items(log)[0] for log in container.logs if not snapshot.failure(log)]
        if any(len(found["denials"]) > MAX_PER_LOG for found in seen):
            summary = f"The log has more than {MAX_PER_LOG} different denials, and was not used."
            yield Finding(container.key, summary, remedy="See what the pod is doing.", status="unknown")
            continue
        yield from (Claim(container.account, Denial(*fields), source) for found in seen for fields in found["denials"])
        if failures:
            reason, how, command = snapshot.failure(failures[0]).partition(TO_COLLECT)
            remedy = how + command or "Make the pod's node reachable and its log readable, or repair or remove the pod."
            summary = "A crash-looping pod's log could not be read, so it may lack a permission."
            yield Finding(container.key, summary, [f"{container.key}: {reason}"], [], remedy, "unknown", is_unread=True)
        if any(found["anonymous"] for found in seen):
            yield Note(f"Pod {container.key} makes anonymous requests. It lacks its token, and not a grant.")
        if any(found["strangers"] for found in seen):
            yield Note(f"Pod {container.key} logs denials of other users. A log counts only for its own account.")
    if (limit := snapshot.options[LOG_LIMIT]) and (left := _crash_looping(snapshot)[limit:]):
        summary = f"The logs of {count(len(left), 'more crash-looping container')} were not read."
        yield Finding("cluster", summary, [listing(c.key for c in left)], [], f"Raise {LOG_LIMIT}.", "unknown")


def _from_events(snapshot: Snapshot) -> Iterator[Claim | Note]:
    for event in [] if snapshot.failure(EVENTS) else snapshot.items(EVENTS):
        namespace = event["namespace"]
        for denial in (Denial(*fields) for fields in event["denials"]):
            subject = _subject(denial)
            if subject.kind != "ServiceAccount":
                continue
            # Events of cluster-scoped objects go to `default`, which is no tenant's.
            if namespace in (subject.namespace, denial.namespace, "default"):
                yield Claim(subject, denial, f"an event in {namespace}")
            else:
                yield Note(f"An event in {namespace} tells of a denial elsewhere, and does not count as evidence.")
