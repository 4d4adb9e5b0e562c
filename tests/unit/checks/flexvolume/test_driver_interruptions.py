"""Wrapping and unwrapping, stopped at every command that changes a file, and on a disk that really fills."""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys

import pytest

from lab import faults, wrapping
from lab.node import Node
from lab.sshd import has_namespaces
from plugins.plugin_utils.access.shell import Completed, LocalShell
from plugins.plugin_utils.base.errors import RemediationError
from plugins.plugin_utils.inputs.settings import NodeSettings
from plugins.plugin_utils.model.variables import Variables
from plugins.plugin_utils.read import inspection

DRIVER = "lab.invalid/nfs"
SHELL = LocalShell({})
IS_SOAK = bool(os.environ.get("LAB_SOAK"))
WAYS = ("fails", "loses its reply", "is killed")
COMMANDS = ("chmod", "chown", "cp", "dd", "ln", "mkdir", "mv", "rm", "rmdir")
SHIM = """#!/bin/sh
echo >>"$COUNTER"
[ "$(wc -l <"$COUNTER")" -eq "$POINT" ] || exec {real} "$@"
[ "$WAY" = fails ] || {real} "$@"
[ "$WAY" != "is killed" ] || kill -KILL 0
exit 1
"""


class KilledError(BaseException):
    """Nothing of the run is left to clean up."""


class Interrupting(LocalShell):
    def __init__(self, shims, point, way):
        self.counter = shims / "counter"
        self.counter.write_text("")
        super().__init__(
            {"PATH": f"{shims}:{os.environ['PATH']}", "COUNTER": str(self.counter), "POINT": str(point), "WAY": way}
        )

    def run(self, script):
        # In a session of its own, which is all that the shim kills.
        done = subprocess.run(
            ["/bin/sh", "-c", script],
            env=self.environment,
            capture_output=True,
            text=True,
            start_new_session=True,
            check=False,
        )
        if done.returncode < 0:
            raise KilledError
        return Completed(done.returncode, done.stdout, done.stderr)


def bring(node, state, shell=SHELL):
    """As a run does: look, and change only what needs it."""
    (driver,) = inspection.inspect(SHELL, NodeSettings.read(Variables(node.variables.get)), True).drivers
    assert driver.obstacle == ""
    if state == "wrapped" and driver.state != state:
        wrapping.wrap(driver, shell)
    elif state == "untouched" and driver.state != state:
        wrapping.unwrap(driver, shell)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("state", ["wrapped", "untouched"])
@pytest.mark.parametrize("fixture", ["symlinked.sh", *["shell.sh", "python.py", "compiled.c"] * IS_SOAK])
def test_the_driver_works_at_every_instant(tmp_path, fixture, state, way, record_property):
    """`make test` takes each point in one of the ways, and `make soak` in all."""
    first, stride = (1, 1) if IS_SOAK else (WAYS.index(way) + 1, len(WAYS))
    node = Node(tmp_path / "node")
    node.install(DRIVER, fixture)
    files, behaviour = node.files(), node.call(DRIVER, "describe", "x")
    for command in COMMANDS:
        (tmp_path / command).write_text(SHIM.format(real=shutil.which(command)))
        (tmp_path / command).chmod(0o755)
    for point in itertools.count(first, stride):
        if state == "untouched":
            bring(node, "wrapped")
        shell = Interrupting(tmp_path, point, way)
        with contextlib.suppress(RemediationError, KilledError):
            bring(node, state, shell)
        if len(shell.counter.read_text()) < point:
            break
        assert (node.init(DRIVER)["status"], node.call(DRIVER, "describe", "x")) == ("Success", behaviour), point
        bring(node, state)
        assert (faults.capabilities(node, DRIVER).get("selinuxRelabel") is False) == (state == "wrapped")
        bring(node, "untouched")
        assert node.files() == files, point
    assert point > max(2, first)
    record_property("interruption points on nodes", (point - first) // stride)


def fill_up(directory):
    """With one more free page each time, until there is room."""
    node = Node(directory)
    node.install(DRIVER, "shell.sh")
    node.init(DRIVER)  # Its own log takes a page.
    files, filler = node.files(), node.directory / "filler"
    with contextlib.suppress(OSError):
        filler.write_bytes(bytes(2**20))
    failures = 0
    while True:
        with contextlib.suppress(RemediationError):
            bring(node, "wrapped")
            break
        assert (node.files(), node.init(DRIVER)["status"]) == (files, "Success")
        failures += 1
        os.truncate(filler, filler.stat().st_size - 4096)
    assert failures > 1
    with contextlib.suppress(OSError):
        (node.directory / "more").write_bytes(bytes(2**20))
    bring(node, "untouched")
    assert node.files() == files


@pytest.mark.skipif(not has_namespaces(), reason="a small file system needs user namespaces")
def test_on_a_full_disk(tmp_path):
    inside = 'mount -t tmpfs -o size=256k lab "$0" && exec "$@" "$0"'
    argv = ["unshare", "--map-root-user", "--mount", "sh", "-c", inside, tmp_path, sys.executable, __file__]
    subprocess.run(argv, env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}, check=True)


if __name__ == "__main__":
    fill_up(sys.argv[1])
