"""The recurring causes of migration failures, and what cures each."""

import re
from dataclasses import dataclass

from .migration_result import IMMUTABLE_POD, Failure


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
