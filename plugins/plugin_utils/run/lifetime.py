"""Ansible's workers outlive an `ansible-playbook` that is killed. One of ours would go on writing, unseen."""

import os
import subprocess
import threading
import time
from multiprocessing import parent_process
from pathlib import Path

POLL_SECONDS = 0.05
SWEEP = '(while kill -0 "$1" && [ -d "$2" ]; do sleep 0.2; done; kill -0 "$1" || { sleep 0.2; rm -rf -- "$2"; }) &'


def end_with_the_run() -> None:
    """The client's proxy and the installer end with this process."""
    if (run := parent_process()) and not any(thread.name == __name__ for thread in threading.enumerate()):
        threading.Thread(target=_watch, args=[run.pid], name=__name__, daemon=True).start()


def _watch(run: int) -> None:
    while os.getppid() == run:
        time.sleep(POLL_SECONDS)
    os._exit(1)


def remove_after_the_run(directory: Path) -> None:
    """Ansible leaves its temporary files behind when a signal ends it, and ours hold a cluster's data or a token."""
    if run := parent_process():
        nowhere, command = subprocess.DEVNULL, ["/bin/sh", "-c", SWEEP, "sweeper", str(run.pid), str(directory)]
        subprocess.run(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, check=False)
