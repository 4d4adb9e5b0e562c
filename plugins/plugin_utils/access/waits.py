"""The one loop that waits, which backs off and says what it is waiting for, and the one that repeats a request."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from ..base.errors import ApiError, RemediationError

T = TypeVar("T")
Progress = Callable[[str], None]
FIRST_PAUSE = 0.1
# A wait that is over at once is not worth a line, and one that does not move gets a line a minute.
NEW_REASON_SECONDS, SAME_REASON_SECONDS = 2, 60
RETRY_PAUSES = (0.5, 1.5)


def retried(request: Callable[[], T], only: int | None = None) -> T:
    """For a request that is safe to repeat: after any failure that may pass, or `only` after this HTTP status."""
    for pause in RETRY_PAUSES:
        try:
            return request()
        except ApiError as error:
            if not (error.code == only if only else error.transient):
                raise
            if error.transient:
                time.sleep(max(pause, error.retry_after))
    return request()


def wait_until_clear(
    obstacle: Callable[[], str], seconds: float, progress: Progress | None = None, longest_pause: float = 5
) -> str:
    """Asks what is in the way until nothing is, or the time is up. Returns the last answer."""
    shown, shown_at, pause = "", time.monotonic(), min(FIRST_PAUSE, longest_pause)
    deadline = shown_at + seconds
    while (reason := obstacle()) and (moment := time.monotonic()) < deadline:
        if progress and moment >= shown_at + (SAME_REASON_SECONDS if reason == shown else NEW_REASON_SECONDS):
            shown, shown_at = reason, moment
            progress(f"Waiting up to {seconds} s. {reason}")
        time.sleep(min(pause, deadline - moment))
        pause = min(pause * 1.5, longest_pause)
    return reason


def keep_trying(
    attempt: Callable[[], T], may_pass: Callable[[RemediationError], bool], seconds: float, progress: Progress
) -> T:
    """Raises the last error once the time is up, and at once an error that will not pass."""
    outcomes: list[T] = []
    errors: list[RemediationError] = []

    def obstacle() -> str:
        try:
            outcomes.append(attempt())
        except RemediationError as error:
            if not may_pass(error):
                raise
            errors[:] = [error]
            return f"The API server is not answering: {error}"
        return ""

    if wait_until_clear(obstacle, seconds, progress, longest_pause=2):
        raise errors[0]
    return outcomes[0]
