"""Errors whose text is written for the administrator, and shown with no traceback."""

import errno
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .command_lines import Aim, command_line

# What Python raises for an object that lacks the shape of its kind, as one from a file can.
MALFORMED = (LookupError, TypeError, AttributeError, ValueError)
LONGEST_RETRY_AFTER = 30

Cause = Literal[
    "not_gathered",
    "forbidden",
    "logged_out",
    "unanswered",
    "unusable",
    "monitoring",
    "inspection_forbidden",
    "inspection_failed",
    "not_inspected",
]
"""Why a read failed. Each has a different cure. The last is no failure: the user has not asked for that read."""


@dataclass(frozen=True)
class Missing:
    """A read that failed, or that a gather has only a part of."""

    label: str
    cause: Cause
    error: str
    kind: str = ""
    """As `oc` takes it, for a list or an object."""
    namespace: str = ""
    """For a log."""
    spares_platform: bool = False
    """Only applications' objects are missing, and the rule has gone on without them."""


class RemediationError(Exception):
    def __init__(self, message: str, command: Sequence[str] = ()) -> None:
        """The command follows the message."""
        super().__init__(message)
        self.message, self.command = message, command

    def aimed(self, aim: Aim | None) -> str:
        return f"{self.message}: {command_line(self.command, aim)}" if self.command else self.message

    def __str__(self) -> str:
        return self.aimed(None)


class InputError(RemediationError):
    """A variable has a value that cannot be used."""


class PlanError(InputError):
    """The plan is not for this cluster as it is now."""


class HostError(RemediationError):
    """A host could not be reached, or a command on it did not finish."""


class ConflictError(RemediationError):
    """Someone else changed what was about to be written. Their change stands."""


class ApiError(RemediationError):
    """A request failed. The code is the HTTP status, or 0 where the server gave none."""

    def __init__(self, code: int, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = min(retry_after, LONGEST_RETRY_AFTER)

    @property
    def transient(self) -> bool:
        return self.code in (0, 429) or self.code >= 500

    def cause(self, is_live: bool) -> Cause:
        """A gather refuses what it does not have."""
        if self.code == 403:
            return "forbidden" if is_live else "not_gathered"
        return "logged_out" if self.code == 401 else "unanswered" if self.transient else "unusable"


class UnreadError(RemediationError):
    """A rule asked a snapshot for something that could not be read."""

    def __init__(self, message: str, missing: Missing | None = None) -> None:
        super().__init__(message)
        self.missing = missing


def describe_defect(error: Exception) -> str:
    """Where it was raised, and not its text, which can quote an object."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {frame.filename.rpartition('/')[2]}, line {frame.lineno}"


DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
