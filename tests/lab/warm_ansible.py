"""`ansible-playbook` or `ansible-doc`, forked from a process that has already imported what it needs.

Those imports are about half of a short run's processor time. Each run is still a process of its own, with its own
arguments, environment and directory. Ansible reads most settings on import, so each set of those has its own parent.
"""

import atexit
import contextlib
import copy
import dataclasses
import gc
import importlib.util
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import typing
from pathlib import Path

COLLECTION = "ansible_collections.ocp_upgrade.remediation"
CONFIGURATION = Path(__file__).with_name("ansible.cfg")
READ_BY_EACH_RUN = ("ANSIBLE_SSH_", "ANSIBLE_SCP_", "ANSIBLE_SFTP_")
USUAL_PLUGINS = {
    "action": ["fail", "normal", "set_stats"],
    "cache": ["memory"],
    "callback": ["default", "junit", "minimal", "oneline", "tree"],
    "inventory": ["host_list", "script", "auto", "yaml", "ini", "toml"],
    "strategy": ["linear"],
}
USUAL_MODULES = ("ansible.plugins.vars", "_strptime", "multiprocessing.popen_fork", "multiprocessing.synchronize")

_parents = {}
_lock = threading.Lock()


class _Parent:
    def __init__(self, program, settings):
        self._home = tempfile.TemporaryDirectory(prefix="warm-ansible-")
        shutil.copy(CONFIGURATION, self._home.name)
        self._process = subprocess.Popen(
            [program.with_name("python"), "-P", __file__, program.name],
            cwd=self._home.name,
            env={**settings, "HOME": self._home.name},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._turn = threading.Lock()
        atexit.register(self._stop)

    def ask(self, **request):
        with self._turn:
            print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())

    def _stop(self):
        self._process.communicate()
        self._home.cleanup()


class Forked:
    """As much of `subprocess.Popen` as the tests need. What the run prints is added to the named files."""

    def __init__(self, args, cwd, env, stdout, stderr, forks_tasks):
        settings = {
            name: value
            for name, value in env.items()
            if name.startswith(("ANSIBLE_", "LC_")) and not name.startswith(READ_BY_EACH_RUN)
        }
        settings.pop("ANSIBLE_INVENTORY", None)
        key = (program := Path(args[0])), frozenset(settings.items())
        with _lock:
            self._parent = _parents.get(key) or _parents.setdefault(key, _Parent(program, settings))
        self.args, self.returncode, self._polling = args, None, threading.Lock()
        # Another ansible-core has other internals.
        forks_tasks |= program.parent != Path(sys.executable).parent
        self.pid = self._parent.ask(args=args, cwd=cwd, env=env, outputs=[stdout, stderr], forks_tasks=forks_tasks)

    def poll(self):
        """The parent reaps the run only when asked, so until then its process id cannot be a stranger's."""
        with self._polling:
            if self.returncode is None and Path(f"/proc/{self.pid}/stat").read_text().rpartition(") ")[2][0] == "Z":
                self.returncode = self._parent.ask(reap=self.pid)
        return self.returncode

    def wait(self, timeout=None):
        started = time.monotonic()
        while self.poll() is None:
            if timeout is not None and time.monotonic() > started + timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.03)
        return self.returncode

    def send_signal(self, number):
        with self._polling:
            if self.returncode is None:
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()


def _beside_this(name):
    """The parent must not have the lab's directory on its path, or a playbook could import from it."""
    spec = importlib.util.spec_from_file_location(name, Path(__file__).with_name(f"{name}.py"))
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def _import_everything():
    cli = importlib.import_module("ansible.cli")
    playbook = importlib.import_module("ansible.cli.playbook")
    loader = importlib.import_module("ansible.plugins.loader")
    loader.init_plugin_loader()
    cli.init_plugin_loader = lambda _: None
    # Molecule asks for the version with no path to the collection.
    if "ANSIBLE_COLLECTIONS_PATH" in os.environ:
        _import_the_collection(loader)
    for name in USUAL_MODULES:
        importlib.import_module(name)
    for kind in ("become", "connection", "shell"):
        list(getattr(loader, f"{kind}_loader").all(class_only=True))
    for kind, names in USUAL_PLUGINS.items():
        for name in names:
            getattr(loader, f"{kind}_loader").get(name, class_only=True)
    loader.filter_loader.get("default")
    loader.test_loader.get("defined")
    _share_what_cannot_change()
    # Otherwise the garbage collector of each of Ansible's workers touches, and so copies, all of this memory.
    gc.freeze()
    gc.set_threshold(50_000)
    return playbook.main


def _import_the_collection(loader):
    root = Path(importlib.import_module(COLLECTION).__path__[0])
    for kind in ("action", "filter", "plugin_utils"):
        for path in sorted(root.glob(f"plugins/{kind}/**/[a-z]*.py")):
            module = importlib.import_module(".".join([COLLECTION, *path.relative_to(root).with_suffix("").parts]))
            _read_type_hints(module)
    for path in root.glob("plugins/action/[a-z]*.py"):
        loader.action_loader.get(f"ocp_upgrade.remediation.{path.stem}", class_only=True)
    for path in root.glob("plugins/filter/*.yml"):
        loader.filter_loader.get(f"ocp_upgrade.remediation.{path.stem}")


def _read_type_hints(module):
    """Each of Ansible's workers would do that again, for the classes that it encodes or decodes."""
    codec = importlib.import_module(f"{COLLECTION}.plugins.plugin_utils.base.codec")
    for kind, mode in itertools.product(list(vars(module).values()), typing.get_args(codec.Mode)):
        if isinstance(kind, type) and dataclasses.is_dataclass(kind) and kind.__module__ == module.__name__:
            # Some are never encoded, and cannot be.
            with contextlib.suppress(NameError, TypeError):
                codec._fields(kind, mode)


def _share_what_cannot_change():
    """From 2.19 Ansible tags each text of a file with its place, and spends a tenth of a run on copying those."""
    with contextlib.suppress(ImportError):
        text = importlib.import_module("ansible.module_utils._internal._datatag")._AnsibleTaggedStr
        for kind in (text, importlib.import_module("ansible._internal._datatag._tags").Origin):
            copy._deepcopy_dispatch[kind] = lambda value, _: value


def _play(main, args, cwd, env, outputs, forks_tasks):
    for target, path in enumerate((os.devnull, *outputs)):
        os.dup2(source := os.open(path, os.O_WRONLY | os.O_APPEND if target else os.O_RDONLY), target)
        os.close(source)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv, tempfile.tempdir = args, None
    constants = importlib.import_module("ansible.constants")
    constants.DEFAULT_HOST_LIST = constants.config.get_config_value("DEFAULT_HOST_LIST")
    (temporary := Path.home() / ".ansible" / "tmp").mkdir(0o700, parents=True, exist_ok=True)
    constants.DEFAULT_LOCAL_TMP = tempfile.mkdtemp(prefix=f"ansible-local-{os.getpid()}", dir=temporary)
    if not forks_tasks:
        _beside_this("unforked_tasks").begin(COLLECTION)
    try:
        main()
    except SystemExit as end:
        return int(end.code or 0)
    finally:
        shutil.rmtree(constants.DEFAULT_LOCAL_TMP, ignore_errors=True)
        sys.stdout.flush()
        sys.stderr.flush()


def _serve(program):
    main = importlib.import_module("ansible.cli.doc").main if program == "ansible-doc" else _import_everything()
    children = set()
    compiled = _beside_this("compiled").Compiled(Path.cwd())
    while line := sys.stdin.readline():
        if child := (request := json.loads(line)).get("reap"):
            children.remove(child)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            compiled.take_over()
        elif child := os.fork():
            children.add(child)
            print(child, flush=True)
        else:
            code = 1
            try:
                code = _play(main, **request)
                compiled.hand_back(os.getpid())
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(code)
    for child in children:
        os.kill(child, signal.SIGKILL)


if __name__ == "__main__":
    _serve(sys.argv[1])
