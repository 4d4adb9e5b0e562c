"""`ansible-playbook`, forked from a process that has already imported Ansible and the collection.

Those imports are about half of a short run's processor time. Each run is still a process of its own, with its own
arguments, environment and directory. Ansible reads its settings on import, so a run with other settings starts cold.
"""

import atexit
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

COLLECTION = "ocp_upgrade.remediation"
# The default of a millisecond keeps a run busy while it waits.
CONFIGURATION = "[defaults]\ninternal_poll_interval = 0.005\n"
USUAL_PLUGINS = {
    "callback": ["default"],
    "inventory": ["host_list", "script", "auto", "yaml", "ini"],
    "strategy": ["linear"],
}

_idle = {}
_lock = threading.Lock()


class _Parent:
    def __init__(self, settings):
        self._home = tempfile.TemporaryDirectory(prefix="warm-ansible-")
        Path(self._home.name, "ansible.cfg").write_text(CONFIGURATION)
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            cwd=self._home.name,
            env={**settings, "HOME": self._home.name},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        atexit.register(self._stop)

    def run(self, args, cwd, env, timeout):
        with tempfile.NamedTemporaryFile("r", dir=self._home.name) as output:
            request = {"args": args, "cwd": cwd, "env": env, "timeout": timeout, "output": output.name}
            print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
            code, text = int(self._process.stdout.readline()), output.read()
        if code == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(args, timeout, text)
        return code, text

    def _stop(self):
        self._process.communicate()
        self._home.cleanup()


def run(args, cwd, env, timeout):
    """Returns the exit code and the output. Several threads may call it at once."""
    settings = {name: value for name, value in env.items() if name.startswith(("ANSIBLE_", "LC_"))}
    with _lock:
        idle = _idle.setdefault(frozenset(settings.items()), [])
        parent = idle.pop() if idle else _Parent(settings)
    result = parent.run(args, cwd, env, timeout)
    idle.append(parent)
    return result


def _import_everything():
    cli = importlib.import_module("ansible.cli")
    playbook = importlib.import_module("ansible.cli.playbook")
    loader = importlib.import_module("ansible.plugins.loader")
    loader.init_plugin_loader()
    cli.init_plugin_loader = lambda _: None
    plugins = Path(__file__).parents[2] / "plugins"
    for kind in ("action", "filter"):
        for path in sorted(plugins.glob(f"{kind}/*.py")):
            importlib.import_module(f"ansible_collections.{COLLECTION}.plugins.{kind}.{path.stem}")
    for kind in ("become", "connection", "shell"):
        list(getattr(loader, f"{kind}_loader").all(class_only=True))
    for kind, names in USUAL_PLUGINS.items():
        for name in names:
            getattr(loader, f"{kind}_loader").get(name, class_only=True)
    loader.filter_loader.get("default")
    loader.test_loader.get("defined")
    # Otherwise the garbage collector of each of Ansible's workers touches, and so copies, all of this memory.
    gc.freeze()
    return playbook.main


def _become(request):
    signal.alarm(request["timeout"])
    output = os.open(request["output"], os.O_WRONLY | os.O_APPEND)
    for source, target in ((os.open(os.devnull, os.O_RDONLY), 0), (output, 1), (output, 2)):
        os.dup2(source, target)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv = request["args"]
    # The run's journal is in this directory, so no two runs may share it.
    constants = importlib.import_module("ansible.constants")
    constants.DEFAULT_LOCAL_TMP = tempfile.mkdtemp(prefix="ansible-local-", dir=constants.DEFAULT_LOCAL_TMP)


def _serve():
    main = _import_everything()
    while line := sys.stdin.readline():
        if not (child := os.fork()):
            _become(json.loads(line))
            code = 1
            try:
                main()
            except SystemExit as end:
                code = int(end.code or 0)
            finally:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(code)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    _serve()
