"""Ending an expression that runs away, as a regular expression can on a text that a tenant wrote."""

import signal
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from .versions import ExpressionError

SECONDS = 5.0
"""Of the processor's time, for one object. Ansible uses the alarm clock itself."""
MAX_OVERRUNS = 3
SECONDS_AFTER_OVERRUNS = 0.1
_overruns: defaultdict[str, Counter[str]] = defaultdict(Counter)
"""By expression and namespace."""


@contextmanager
def limited(source: str, namespace: str) -> Iterator[None]:
    """Thousands of objects must not each take that long, and one tenant's must not keep the others from being tried."""
    overruns = _overruns[source]
    seconds = SECONDS if overruns.total() < MAX_OVERRUNS else min(SECONDS, SECONDS_AFTER_OVERRUNS)

    def overrun(*_: object) -> NoReturn:
        overruns[namespace] += 1
        raise ExpressionError(f"took more than {seconds:g} seconds")

    if overruns[namespace] >= MAX_OVERRUNS:
        raise ExpressionError(f"was not tried, because it took too long on {MAX_OVERRUNS} other objects")
    previous = signal.signal(signal.SIGVTALRM, overrun)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
