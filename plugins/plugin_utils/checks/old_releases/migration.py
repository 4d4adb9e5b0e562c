"""The outcome of `oc adm migrate storage`, the recurring causes of its failures, and what cures each."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field

from ...base.objects import NAMED_BY_TOKEN, Json
from ...base.text import first_line

IMMUTABLE_POD = "pod updates may not change fields other than"

# 3.5: `error: R/N -n NS: MSG`. 3.6: `error: -n NS R/N: MSG`. 3.7 and later: the same behind a timestamp.
ERROR_LINE = re.compile(
    r"(?:E\d{4} [\d:.]+ )?error: +(?:-n (?P<leading>\S+) )?(?P<resource>[a-z][a-z0-9.-]*)/(?P<name>.+?)"
    r"(?: -n (?P<trailing>\S+?))? ?: (?P<message>.*)"
)
SUMMARY_LINE = re.compile(r"summary: total=(\d+) errors=(\d+) .*")
ABORTED_LINE = re.compile(r"error: (exited without processing all resources.*)")
QUOTED_VALUE = re.compile(r"((?:Invalid|Unsupported|Duplicate) value): .*")


@dataclass(frozen=True)
class Failure:
    resource: str
    object: str
    message: str

    @classmethod
    def of(cls, resource: str, namespace: str, name: str, message: str) -> Failure:
        """With no token in its name, and none of the object's content in its message."""
        if resource.partition(".")[0] in NAMED_BY_TOKEN and name:
            message, name = message.replace(name, "(token)"), "(token)"
        message = QUOTED_VALUE.sub(r"\1", first_line(message))
        before, phrase, _ = message.partition(IMMUTABLE_POD)
        return cls(
            resource, f"{namespace}/{name}" if namespace else name, f"{before}{phrase} ..." if phrase else before
        )

    @property
    def is_immutable_pod(self) -> bool:
        return self.resource == "pods" and "/" in self.object and IMMUTABLE_POD in self.message


@dataclass
class Result:
    total: int = 0
    failures: list[Failure] = field(default_factory=list)
    aborted: str = ""
    """Why not every object is accounted for."""

    @property
    def clean(self) -> bool:
        return not self.failures and not self.aborted

    def __add__(self, other: Result) -> Result:
        return Result(self.total + other.total, self.failures + other.failures, self.aborted or other.aborted)

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Json) -> Result:
        return cls(fields["total"], [Failure(**failure) for failure in fields["failures"]], fields["aborted"])


def parse(stdout: str, stderr: str, exit_code: int) -> Result:
    result = Result()
    errors = None
    # Not splitlines(): it also splits at characters that a pod's spec, dumped after its error, can hold.
    for line in (line.rstrip("\r") for line in stdout.split("\n")):
        if match := SUMMARY_LINE.fullmatch(line):
            result.total, errors = int(match[1]), int(match[2])
        elif match := ABORTED_LINE.fullmatch(line):
            result.aborted = first_line(match[1])
        elif match := ERROR_LINE.fullmatch(line):
            namespace = match["leading"] or match["trailing"] or ""
            result.failures.append(Failure.of(match["resource"], namespace, match["name"], match["message"]))
    if not result.aborted:
        complaints = [line for line in stderr.splitlines() if "deprecated" not in line and "exit directly" not in line]
        reason = first_line("\n".join(complaints)) or "it gave no reason"
        if errors is None:
            result.aborted = f"the client printed no summary and exited with {exit_code}: {reason}"
        elif errors != len(result.failures):
            result.aborted = f"the client counted {errors} errors, but named {len(result.failures)}"
        elif exit_code and not errors:
            result.aborted = f"the client counted no errors, but exited with {exit_code}: {reason}"
    return result


@dataclass(frozen=True)
class Cause:
    pattern: str
    summary: str
    remedy: str


CAUSES = (
    Cause(
        IMMUTABLE_POD,
        "admission changes the pod even when the SCC privileged is first",
        "Check that this user may use the privileged SCC. Also check whether AlwaysPullImages or "
        "DefaultTolerationSeconds admission is on, because both give the same error. Recreating the pods fixes the "
        "error.",
    ),
    Cause(
        r"clientName: Internal error:.*has no redirectURIs",
        "an OAuth authorization is for a service account with no redirect URI",
        "Give the service account its redirect URI back, or delete the OAuthClientAuthorization if it is not in use.",
    ),
    Cause(
        r"clientName: Internal error:.*not found",
        "an OAuth authorization is for a client that is gone",
        "Delete the stale OAuthClientAuthorization.",
    ),
    Cause(
        r'namespaces? "[^"]*" not found',
        "the namespace is gone",
        "If the namespace is still terminating, wait and run again. "
        "If objects were left behind, create the namespace and delete it again.",
    ),
    Cause(
        r'no kind "[^"]*" is registered',
        "the client does not know a kind that the server has",
        "Use the oc client of the same release as the master.",
    ),
    Cause(
        r"does not allow this method",
        "the client tried to write a read-only kind, such as pod metrics",
        "Use a newer oc client.",
    ),
    Cause(
        r"could not find the requested resource|not found$",
        "the objects were deleted during the migration",
        "Run the migration again.",
    ),
    Cause(
        r"Operation cannot be fulfilled|object has been modified",
        "busy objects kept changing",
        "Run the migration again.",
    ),
    Cause(
        r"connection refused|connection reset|no reply within|currently unable to handle|\bEOF\b",
        "the API did not answer",
        "Repair the API server, or the aggregated API that the error names. Then run again.",
    ),
    Cause(r"Unauthorized|must be logged in", "the credentials expired", "Log in again, then run again."),
    Cause(
        r"is forbidden: User|^User .* cannot", "this user may not write the objects", "Run as a cluster administrator."
    ),
)
OTHER = Cause(
    "", "the server refused the objects", "Correct or delete each object, as its message says. Then run again."
)


def cause_of(message: str) -> Cause:
    return next((cause for cause in CAUSES if re.search(cause.pattern, message)), OTHER)


def grouped(failures: list[Failure]) -> dict[Cause, list[Failure]]:
    groups: dict[Cause, list[Failure]] = {}
    for failure in failures:
        groups.setdefault(cause_of(failure.message), []).append(failure)
    return groups
