"""Ending an expression that runs away, as a regular expression can on a text that a tenant wrote."""

import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from .versions import ExpressionError

SECONDS = 5.0
"""Of the processor's time, for one object. Ansible uses the alarm clock itself."""
MAX_OVERRUNS = 3
_overruns: Counter[str] = Counter()


@contextmanager
def limited(source: str) -> Iterator[None]:
    def overrun(*_: object) -> NoReturn:
        _overruns[source] += 1
        raise ExpressionError(f"took more than {SECONDS:g} seconds")

    # Otherwise thousands of objects would each take that long.
    if _overruns[source] >= MAX_OVERRUNS:
        raise ExpressionError(f"was not tried, because it took too long on {MAX_OVERRUNS} other objects")
    previous = signal.signal(signal.SIGVTALRM, overrun)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
