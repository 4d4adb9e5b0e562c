"""The installer, or the backup command, as a child process, with its output in a file."""

import fcntl
import math
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..access.lifetime import ending_with_this_task
from ..base.errors import InputError, RemediationError
from ..base.text import first_line

PROGRESS_SECONDS = 60
# These lead to code for this run's Ansible, which the installer's cannot load.
NOT_INHERITED = re.compile(r"PYTHON(PATH|HOME)|ANSIBLE_\w*(CALLBACK|PLUGINS|COLLECTIONS|LIBRARY|MODULE_UTILS)\w*")


@contextmanager
def sole_run(directory: Path) -> Iterator[None]:
    """A second run would migrate, and put the priority back, in the middle of the first one's upgrade."""
    with (directory / ".installer.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run's installer is still at work. Its log is in {directory}.") from None
        yield


def new_log(directory: Path, name: str = "installer") -> Path:
    """For its owner alone: the installer prints whatever it likes."""
    started = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    descriptor, path = tempfile.mkstemp(".log", f"{name}-{started}-", directory)
    os.close(descriptor)
    return Path(path)


def run(
    command: list[str],
    directory: Path,
    log: Path,
    progress: Callable[[str], None],
    title: str = "installer",
    settings: Mapping[str, str] = {},
    seconds: float = math.inf,
) -> int:
    """The exit status, or the negated signal that ended it. It is killed once its time is up."""
    environment = {name: value for name, value in os.environ.items() if not NOT_INHERITED.fullmatch(name)}
    environment |= settings
    try:
        with log.open("ab") as output:
            child = subprocess.Popen(
                command,
                cwd=directory,
                env={**environment, "PWD": str(directory), "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
    except OSError as error:
        raise RemediationError(f"The {title} could not be started: {command[0]}: {error.strerror}.") from None
    with ending_with_this_task(child.pid):
        code = _wait(child, log, progress, title, seconds)
    if code:
        # Workers that it left behind would go on changing the cluster during the restore.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGTERM)
    return code


def last_task(log: Path) -> str:
    """Only a task's name is repeated from the log."""
    with suppress(OSError), log.open("rb") as output:
        output.seek(max(0, log.stat().st_size - 2**20))
        if names := re.findall(r"^TASK \[(.*)\]", output.read().decode(errors="replace"), re.M):
            return f" Its last task: {first_line(names[-1], 200)}."
    return ""


def _wait(
    child: "subprocess.Popen[bytes]", log: Path, progress: Callable[[str], None], title: str, seconds: float
) -> int:
    started = time.monotonic()
    while (left := started + seconds - time.monotonic()) > 0:
        try:
            return child.wait(min(PROGRESS_SECONDS, left))
        except subprocess.TimeoutExpired:
            progress(f"The {title} has run for {round((time.monotonic() - started) / 60)} min.{last_task(log)}")
    child.kill()
    return child.wait()
