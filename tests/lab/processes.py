"""Child processes that end with the lab, and waiting for them."""

import atexit
import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

SET_DEATH_SIGNAL, SET_TIMER_SLACK = 1, 29
# The kernel then kills the child when the lab dies, even by SIGKILL, and may let its timers be late. Both survive exec.
LAUNCHER = f"""import ctypes, os, sys
ctypes.CDLL(None).prctl({SET_DEATH_SIGNAL}, 9)
ctypes.CDLL(None).prctl({SET_TIMER_SLACK}, int(sys.argv[1]))
os.execv(sys.argv[2], sys.argv[2:])"""
# For programs in Go, which otherwise spend much of their time on collecting garbage and on waking threads.
THRIFT = {"GOGC": "400", "GOMAXPROCS": "1"}
# A client then gets through its start with no collection at all.
CLIENT_THRIFT = THRIFT | {"GOGC": "1200"}
THRIFT_IN_A_SHELL = " ".join(map("=".join, CLIENT_THRIFT.items()))
# Only a failure waits so long. On a machine that is busy with other work, an API server can take minutes to start.
PATIENCE = 300
IS_COLD = any(os.environ.get(name) for name in ("LAB_COLD", "LAB_ANSIBLE_BIN"))


def reserved_port():
    """It refuses connections until a server is told to listen there. Linux gives it to nobody else meanwhile."""
    reservation = socket.socket()
    atexit.register(reservation.close)
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation.getsockname()[1]


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def descendants(pid):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    family = [pid]
    for member in family:
        family.extend(child for child, parent in parents.items() if parent == member)
    return family[1:]


def wait_for(condition, what, timeout=PATIENCE, pause=0.1):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(pause)
    return result


class Process:
    def __init__(self, argv, log, timer_slack_ms=0):
        self.log = Path(log)
        with self.log.open("wb") as output:
            self._child = subprocess.Popen(
                [sys.executable, "-S", "-c", LAUNCHER, *map(str, (timer_slack_ms * 1_000_000, *argv))],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                env={"PATH": "/usr/bin:/bin", **THRIFT},
                cwd=self.log.parent,
            )

    def output(self):
        return self.log.read_text(errors="replace")

    def running(self):
        return self._child.poll() is None

    def wait_for(self, condition, what, timeout=PATIENCE):
        def checked():
            if not self.running():
                # Some print the reason, and then all their flags.
                said = self.output().partition("\nUsage:")[0][-2000:]
                raise RuntimeError(f"Exit {self._child.returncode} before {what}:\n{said}")
            return condition()

        return wait_for(checked, what, timeout)

    def stop(self):
        self._child.kill()
        self._child.wait()
