"""Denials from crash-looping pods, events and named files, and whom each source may speak for."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from ...base.codec import decode
from ...base.objects import Json, age, is_platform, namespace_of
from ...base.text import count, listing
from ...cluster.kinds.pods import PODS, Container, Pod
from ...model.findings import Effect, Finding, Note, unread
from ...model.reads import Log, Reads, warning_events
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name, number, words
from .csvs import INSTALLED
from .denials.denial import Denial
from .denials.parser import parse
from .roles import NOBODY, Subject

IN_A_FILE = "the file "
FILES, LOG_LIMIT = "cluster_role_log_files", "cluster_role_log_limit"
MAX_PER_LOG = 2000
MAX_EVENT_LENGTH = 32_768
REPLICAS_READ = 2
# Between two crashes a container runs, and may even be ready.
RECENT = timedelta(minutes=15)


class Claim(NamedTuple):
    subject: Subject
    denial: Denial
    source: str


class LogFile(NamedTuple):
    name: str
    denials: list[Denial]


class EventDenials(NamedTuple):
    namespace: str
    """The event's own, since its writer chooses what involvedObject says."""
    denials: list[Denial]


class LogDenials(NamedTuple):
    own: list[Denial]
    has_anonymous: bool
    has_other_users: bool


def _denials_of_event(event: Json) -> EventDenials | None:
    message = str(event.get("message"))[:MAX_EVENT_LENGTH]
    if not any(sign in message for sign in ("cannot", "to grant", "Forbidden (")) or not (denials := parse(message)):
        return None
    return EventDenials(namespace_of(event), denials[:MAX_PER_LOG])


def _denials_of_log(text: str, user: str) -> LogDenials:
    denials = parse(text)
    own = [denial for denial in denials if denial.user == user]
    others = {denial.user for denial in denials} - {user}
    return LogDenials(own[: MAX_PER_LOG + 1], not others.isdisjoint(NOBODY), bool(others - set(NOBODY)))


OPTIONS = by_name(
    Variable(
        FILES,
        words,
        [],
        "Logs or audit logs on the controller, plain or gzipped, to [search for "
        "denials](rules/permissions.md#denials-in-logs-and-events)",
        type="list",
        spec={"elements": "path"},
        files="logs",
    ),
    Variable(LOG_LIMIT, number, 100, "How many crash-looping containers' logs to read. `0` reads none", type="int"),
)
EVENTS = warning_events(_denials_of_event)


class _Crashing(NamedTuple):
    pod: Pod
    container: str

    @property
    def account(self) -> Subject:
        return Subject("ServiceAccount", self.pod.account, self.pod.namespace)

    @property
    def logs(self) -> list[Log[LogDenials]]:
        return [
            self.pod.log(self.container, previous, _denials_of_log, self.account.user) for previous in (True, False)
        ]


def _is_crash_looping(container: Container, now: str) -> bool:
    if container.state and container.state.reason == "CrashLoopBackOff":
        return True
    ended = next((s for s in (container.state, container.last_state) if s and s.name == "terminated"), None)
    if not (container.restarts and ended and ended.exit_code):
        return False
    return not container.is_ready or age(ended.finished, now) < RECENT


def _crash_looping(snapshot: Snapshot) -> list[_Crashing]:
    """Tenants come last, and each namespace's first before any one's second, so that none can crowd the others out."""
    replicas: Counter[tuple[str, ...]] = Counter()
    turns: Counter[str] = Counter()
    ranked = []
    for pod in [] if snapshot.failure(PODS) else snapshot.items(PODS):
        for container in () if pod.has_ended else pod.containers:
            if _is_crash_looping(container, snapshot.time):
                replicas[workload := (pod.namespace, pod.generate_name or pod.name, pod.account, container.name)] += 1
                if replicas[workload] <= REPLICAS_READ:
                    turns[pod.namespace] += 1
                    ranked.append((turns[pod.namespace], _Crashing(pod, container.name)))
    tenants = {namespace for namespace in turns if is_a_tenants(snapshot, namespace)}
    return [found for _, found in sorted(ranked, key=lambda entry: (entry[1].pod.namespace in tenants, entry[0]))]


def _within_limit(snapshot: Snapshot) -> list[_Crashing]:
    return snapshot.derived(_crash_looping)[: snapshot.options[LOG_LIMIT]]


def is_a_tenants(snapshot: Snapshot, namespace: str) -> bool:
    """An update of OpenShift 4 has no stake in a namespace that is not the platform's and has no operator."""
    if snapshot.upgrade.version.release < (4, 0) or snapshot.failure(INSTALLED):
        return False
    has_operator = any(csv.namespace == namespace for csv in snapshot.items(INSTALLED))
    return not has_operator and (namespace == "default" or not is_platform(namespace))


def reads(snapshot: Snapshot) -> Reads:
    yield EVENTS
    yield from log_reads(snapshot)


def log_reads(snapshot: Snapshot) -> Reads:
    yield PODS
    yield from (log for container in _within_limit(snapshot) for log in container.logs)


def unconfirmed(snapshot: Snapshot) -> Iterator[Finding]:
    """For a gather that lacks the roles, which alone could show that a crashing pod is still denied."""
    by_subject: dict[Subject, list[Claim]] = {}
    for claim in _from_pods(snapshot):
        if isinstance(claim, Claim) and claim.subject.is_plausible:
            by_subject.setdefault(claim.subject, []).append(claim)
    for subject, claims in by_subject.items():
        yield Finding(
            object=subject.key,
            summary=f"A pod of {subject.key} keeps crashing, and its log shows that a request was denied.",
            evidence=[f"The evidence comes from {source}." for source in dict.fromkeys(c.source for c in claims)],
            remedy="The gather lacks the roles. Assess the live cluster or a complete gather to see what to grant.",
            status="unknown",
            effect="advice" if is_a_tenants(snapshot, subject.namespace) else None,
        )


def collect(snapshot: Snapshot) -> Iterator[Claim | Finding | Note]:
    """The claims that count, and what could not be read or was passed over."""
    for resource in (PODS, EVENTS):
        if failure := snapshot.failure(resource):
            yield unread("cluster", f"Could not read {resource.label}: {failure}")
    yield from _from_pods(snapshot)
    yield from _from_events(snapshot)
    for name, denials in decode(list[LogFile], snapshot.options[FILES]):
        if not denials:
            yield Note(f"{name} has no denied request that granting a permission would fix.")
        if any(denial.user in NOBODY for denial in denials):
            yield Note(
                f"{name} has anonymous requests. "
                "Their client lacks credentials, so granting a permission would not help."
            )
        yield from (Claim(_subject(d), d, IN_A_FILE + name) for d in denials if d.user not in NOBODY)


def _subject(denial: Denial) -> Subject:
    return Subject.of({"kind": "User", "name": denial.user})


def _from_pods(snapshot: Snapshot) -> Iterator[Claim | Finding | Note]:
    for container in _within_limit(snapshot):
        source = f"the log of pod {container.pod.key}"
        effect: Effect | None = "advice" if is_a_tenants(snapshot, container.pod.namespace) else None
        failures = [log for log in container.logs if snapshot.failure(log)]
        seen = [snapshot.items(log)[0] for log in container.logs if not snapshot.failure(log)]
        if any(len(found.own) > MAX_PER_LOG for found in seen):
            summary = f"The pod's log has more than {MAX_PER_LOG} different denied requests, and was not used."
            yield Finding(
                object=container.pod.key,
                summary=summary,
                remedy="Read the pod's log to find out why so many requests are denied.",
                status="unknown",
                waivable=True,
                is_unread=bool(effect),
                effect=effect,
            )
            continue
        yield from (Claim(container.account, denial, source) for found in seen for denial in found.own)
        if failures:
            remedy = "Make the pod's node reachable and its log readable, or repair or remove the pod."
            summary = (
                "A crash-looping pod's log could not be read, so it is not known whether the pod lacks a permission."
            )
            yield Finding(
                object=container.pod.key,
                summary=summary,
                evidence=[f"{container.pod.key}: {snapshot.failure(failures[0])}"],
                changes=[],
                remedy=remedy,
                status="unknown",
                effect=effect,
                is_unread=True,
                waivable=True,
            )
        if any(found.has_anonymous for found in seen):
            yield Note(
                f"Pod {container.pod.key} makes anonymous requests. "
                "The pod lacks its token, so granting a permission would not help."
            )
        if any(found.has_other_users for found in seen):
            yield Note(
                f"Pod {container.pod.key} logs denials of other users. "
                "A pod's log counts as evidence only for the pod's own service account."
            )
    yield from _past_the_limit(snapshot)


def _past_the_limit(snapshot: Snapshot) -> Iterator[Finding]:
    left: dict[str, list[str]] = {}
    for container in snapshot.derived(_crash_looping)[limit:] if (limit := snapshot.options[LOG_LIMIT]) else ():
        left.setdefault(container.pod.namespace, []).append(container.pod.key)
    for namespace, pods in left.items():
        yield Finding(
            object=namespace,
            summary=f"The logs of {count(len(pods), 'more crash-looping container')} in {namespace} were not read.",
            evidence=[listing(dict.fromkeys(pods))],
            remedy=f"To read these logs too, raise {LOG_LIMIT}.",
            status="unknown",
            effect="advice" if is_a_tenants(snapshot, namespace) else None,
            namespaces=(namespace,),
            waivable=True,
            is_unread=True,
        )


def _from_events(snapshot: Snapshot) -> Iterator[Claim | Note]:
    for namespace, denials in [] if snapshot.failure(EVENTS) else snapshot.items(EVENTS):
        for denial in denials:
            subject = _subject(denial)
            if subject.kind != "ServiceAccount":
                continue
            # Events of cluster-scoped objects go to `default`, which is no tenant's.
            if namespace in (subject.namespace, denial.namespace, "default"):
                yield Claim(subject, denial, f"an event in {namespace}")
            else:
                yield Note(
                    f"An event in {namespace} reports a denied request in another namespace, and does not count as "
                    "evidence."
                )
