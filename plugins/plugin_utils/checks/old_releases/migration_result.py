"""The outcome of a migration, and how it is read from `oc adm migrate storage`."""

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
