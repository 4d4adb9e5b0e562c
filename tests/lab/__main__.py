"""python -m lab fetch | start SCENARIO DIRECTORY | advance SCENARIO DIRECTORY | stop DIRECTORY"""

import contextlib
import fcntl
import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import binaries, clusters, faults, thrifty_oc
from .control_plane import ControlPlane
from .node import Node, install_systemctl
from .processes import IS_COLD, wait_for
from .scenarios import SCENARIOS

# A lab whose molecule run was killed ends by itself.
LIFETIME_SECONDS = 1800


def fetch():
    # Unpacking a package takes one core.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(binaries.installed, [*clusters.KUBERNETES.values(), "oc", "ssh", "prometheus", "registry"]))
    binaries.c_compiler()


def _arrange(plane, states, number):
    (plane.directory / "arrangement").write_text(str(number))
    shutil.rmtree(plane.directory / "node1", ignore_errors=True)
    node = Node(plane.directory / "node1")
    faults.forget_records(plane.api)
    states[number](plane, node)
    for name in ("files.json", "files.seen.json"):
        (plane.directory / name).write_text(json.dumps(node.files()))
    plane.mark()


def serve(scenario, directory):
    root = Path(directory)
    running = root / "running"
    with running.open("w") as lock, contextlib.ExitStack() as started:
        fcntl.flock(lock, fcntl.LOCK_EX)
        programs = install_systemctl(root / "bin")
        if IS_COLD:
            (programs / "oc").symlink_to(binaries.oc())
        else:
            thrifty_oc.install(programs)
        for name, (release, states) in SCENARIOS[scenario].items():
            plane = clusters.start(release, root / name)
            started.callback(plane.stop)
            _arrange(plane, states, 0)
        (root / "ready").touch()
        deadline = time.monotonic() + LIFETIME_SECONDS
        while running.exists() and time.monotonic() < deadline:
            time.sleep(0.2)


def start(scenario, directory):
    fetch()
    stop(directory)
    path = Path(directory)
    path.mkdir(parents=True)
    with (path / "lab.log").open("w") as log:
        argv = [sys.executable, "-m", "lab", "serve", scenario, directory]
        server = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    wait_for(lambda: (path / "ready").exists() or server.poll() is not None, "the lab", timeout=LIFETIME_SECONDS)
    if server.poll() is not None:
        sys.exit((path / "lab.log").read_text())


def advance(scenario, directory):
    for name, (_, states) in SCENARIOS[scenario].items():
        plane = ControlPlane(Path(directory, name))
        _arrange(plane, states, int((plane.directory / "arrangement").read_text()) + 1)


def stop(directory):
    """By a file and not a signal, so that a stale process id can never hit a stranger."""
    running = Path(directory) / "running"
    if running.exists():
        with running.open() as lock:
            running.unlink()
            fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(directory)


if __name__ == "__main__":
    commands = {command.__name__: command for command in (fetch, serve, start, advance, stop)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
