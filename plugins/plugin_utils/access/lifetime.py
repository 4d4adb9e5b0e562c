"""Making what a run starts end with it, however it ends.

A lifeline is the reading end of a pipe. It reads as closed once the task or the run at its other end is gone, even by
`kill -9`, and so nothing has to be told.
"""

import os
import select
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import parent_process
from pathlib import Path

POLL_SECONDS = 0.05
LIFELINE = "lifeline"
WATCHER = (
    'exec 3<&0; (read -r _ <&3 || { [ -z "$1" ] || rm -rf -- "$1"; kill -s "$2" -- "-${3:-$$}"; }) & '
    'shift 3; exec "$@" </dev/null 3<&-'
)
# No code of ours runs in `ansible-playbook` itself, so this holds the run's end of the pipe in its place.
# Until it looks, a killed run's Lease may still be renewed, and the next run would take that for a living rival.
HOLDER = (
    '(while kill -0 "$1" && [ -p "$2" ]; do sleep 0.2; done; exec >&-; '
    'kill -0 "$1" || { sleep 0.2; rm -rf -- "$3"; }) &'
)
NOWHERE = subprocess.DEVNULL


def tied(argv: Sequence[str] = (), directory: str = "", by: str = "KILL", group: str = "") -> list[str]:
    """A command for a new session, with a lifeline as its standard input.

    When that closes, the directory is removed, and a process group is ended by a signal: by default, that of `argv`.
    """
    return ["/bin/sh", "-c", WATCHER, "watcher", directory, by, group, *argv]


@contextmanager
def ending_with_this_task(group: int) -> Iterator[None]:
    """The process group is asked to end if this process does, within the block."""
    argv = tied(by="TERM", group=str(group))
    with subprocess.Popen(
        argv, stdin=subprocess.PIPE, stdout=NOWHERE, stderr=NOWHERE, start_new_session=True
    ) as watcher:
        yield
        watcher.communicate(b"\n")


def is_in_a_run() -> bool:
    """Whether this process is one of Ansible's workers."""
    return parent_process() is not None


def hold_for_the_run(directory: Path) -> None:
    """Makes the run's lifeline, which lasts while the directory does.

    Ansible leaves its temporary files behind when a signal ends it. Ours hold a cluster's data or a token, so the
    directory is then removed.
    """
    os.mkfifo(pipe := directory / LIFELINE, 0o600)
    run = parent_process()
    argv = ["/bin/sh", "-c", HOLDER, "holder", str(run.pid if run else os.getpid()), str(pipe), str(directory)]
    with pipe.open("r+b", buffering=0) as end:
        subprocess.run(argv, stdin=NOWHERE, stdout=end, stderr=NOWHERE, start_new_session=True, check=False)


@contextmanager
def lifeline_of_the_run(directory: Path) -> Iterator[int]:
    # A blocking open would wait for ever if the run has just ended.
    lifeline = os.open(directory / LIFELINE, os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(lifeline, True)
    try:
        yield lifeline
    finally:
        os.close(lifeline)


@contextmanager
def lifeline_until_closed(stack: ExitStack) -> Iterator[int]:
    """One that lasts until the stack is closed, or this process ends."""
    lifeline, own_end = os.pipe()
    stack.callback(os.close, own_end)
    try:
        yield lifeline
    finally:
        os.close(lifeline)


def closes_within(lifeline: int, seconds: float) -> bool:
    return bool(select.select([lifeline], [], [], seconds)[0])


def detach(work: Callable[[], None], lifeline: int) -> int:
    """Does the work in a copy of this process that outlives the task. Returns the copy's id."""
    with warnings.catch_warnings():
        # The copy uses nothing of the threads that the warning is about.
        warnings.simplefilter("ignore", DeprecationWarning)
        if copy := os.fork():
            return copy
    try:
        os.setsid()
        # It must keep no other lifeline, no lock and none of Ansible's output open.
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in {*map(int, os.listdir("/dev/fd"))} - {lifeline, nowhere}:
            with suppress(OSError):
                os.dup2(nowhere, descriptor, inheritable=descriptor < 3)
        work()
    finally:
        os._exit(0)


def exit_with(lifeline: int) -> None:
    """For a detached copy: ends its commands, and itself by an exception, so that Ansible clears a password away."""

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=watch, daemon=True).start()


def end_with_the_run() -> None:
    """Ansible's workers outlive an `ansible-playbook` that is killed. One of ours would go on writing, unseen.

    A worker asks for itself, because the run's lifeline closes a moment later.
    """

    def watch(run: int) -> None:
        while os.getppid() == run:
            time.sleep(POLL_SECONDS)
        os._exit(1)

    if (run := parent_process()) and not any(thread.name == __name__ for thread in threading.enumerate()):
        threading.Thread(target=watch, args=[run.pid], name=__name__, daemon=True).start()
