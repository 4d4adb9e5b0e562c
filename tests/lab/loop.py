"""The thread in which a stand-in does its work."""

import threading


class Loop:
    def __init__(self, step, pause):
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(step, pause), daemon=True)
        self._thread.start()

    def _run(self, step, pause):
        while not self._stopping.wait(pause):
            step()

    def stop(self):
        self._stopping.set()
        self._thread.join()
