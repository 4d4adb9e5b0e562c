"""Ansible's workers outlive an `ansible-playbook` that is killed. One of ours would go on writing, unseen."""

import os
import threading
import time
from multiprocessing import parent_process

POLL_SECONDS = 0.05


def end_with_the_run() -> None:
    """The client's proxy and the installer end with this process."""
    if (run := parent_process()) and not any(thread.name == __name__ for thread in threading.enumerate()):
        threading.Thread(target=_watch, args=[run.pid], name=__name__, daemon=True).start()


def _watch(run: int) -> None:
    while os.getppid() == run:
        time.sleep(POLL_SECONDS)
    os._exit(1)
