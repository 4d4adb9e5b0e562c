"""A playbook's run on one cluster, with the collection's actions called in the test's process.

The actions, the filters, `oc` and the server are real. Ansible is left out, and the proxy is kept from run to run, so a
run costs a quarter. What follows here is the order of the playbooks' tasks, and test_lab.py compares the two.
For an update, test_simulation_replay.py holds both against the simulation.
"""

import contextlib
import importlib
import json
import os
import re
import tempfile
import threading
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import yaml
from ansible import context
from ansible.plugins.callback import CallbackBase
from ansible.utils.display import Display

from plugins.filter.rules import decide, next_step
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.errors import PlanError, RemediationError
from plugins.plugin_utils.base.text import printable
from plugins.plugin_utils.journal.journal import Workspace, digest
from plugins.plugin_utils.run.task import Task
from plugins.plugin_utils.run.update import lease_keeper

from . import kept_proxies, playbooks

PREFIX = "ocp_upgrade.remediation."
PLAYBOOKS = ("assess", "remediate", "restore", "upgrade_control_plane")
OF_ANSIBLE = {"hosts", "ansible", "cold", "remediation_hooks", "remediation_installer_command"}
DECISIONS = re.compile(rf"{{{{ (\w+)\.snapshot \| {PREFIX}decide }}}}")
_checksums = {}


@cache
def _tasks_of(role):
    return yaml.safe_load((playbooks.ROOT / "roles" / role / "tasks" / "steps.yml").read_text())


def can_run(playbook, options, variables):
    is_bare = {*options} <= {"--check", "--diff"} and all(variables.get(name) is None for name in OF_ANSIBLE)
    is_named = variables.get("remediation_kubeconfig") and "{{" not in str(variables)
    has_settings = playbooks.IS_COLD or "ANSIBLE_" in str(variables.get("environment"))
    return bool(playbook in PLAYBOOKS and is_bare and is_named and not has_settings)


def run(plane, playbook, directory, *options, listen=None, **variables):
    """As `playbooks.run`. The output has what the actions print, and nothing of Ansible's."""

    def display(text, **_):
        lines.append(text)
        if listen:
            listen(text)

    command, lines = playbooks.command(playbook, directory, *options, **variables), []
    extras = command["args"][3 : len(command["args"]) - len(options) : 2]
    flags = {"check": "--check" in options, "diff": "--diff" in options}
    arguments = {"args": [PREFIX + playbook], "extra_vars": extras, **flags}
    Path(directory, "upgrade-report", "report.json").unlink(missing_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(directory),
        mock.patch.dict(os.environ, command["env"], clear=True),
        mock.patch.object(context, "CLIARGS", arguments),
        mock.patch.object(Display(), "display", display),
        mock.patch.object(Display(), "warning", lambda text: lines.append(f"[WARNING]: {text}")),
    ):
        failure = _Run(plane, playbook, Path(scratch), arguments).play()
    report = playbooks.report_in(directory) if Path(directory, "upgrade-report", "report.json").exists() else None
    return playbooks.Run(2 if failure else 0, "\n".join([*lines, failure]), report)


class _Run:
    def __init__(self, plane, playbook, scratch, arguments):
        self.plane, self.playbook, self.scratch, self.arguments = plane, playbook, scratch, arguments
        self.variables = {
            "inventory_hostname": "localhost",
            "groups": {"all": [], "ungrouped": []},
            "hostvars": {"localhost": {}},
            "ansible_play_batch": ["localhost"],
            "ansible_forks": 5,
            "_remediation_playbook": playbook,
        }
        for extra in arguments["extra_vars"]:
            self.variables |= json.loads(extra) if extra.startswith("{") else dict([extra.split("=", 1)])

    def play(self):
        """Returns why the run fails."""
        cluster = {"leads": False}
        with self._rescued():
            cluster = self._do("connect")
        if cluster["leads"] and self.playbook != "assess":
            has_assessed = getattr(self, f"_{self.playbook}")(cluster)
            if not has_assessed:
                with self._rescued():
                    self._do("assess")
        return self._do("report")["failure"]

    def _may_go(self):
        if "remediation_plan" in self.variables:
            with self._rescued():
                self._do("check_plan")
        return self._do("take_turn")["go"]

    def _remediate(self, cluster):
        for rule in cluster["roles"] if self._may_go() else ():
            with self._rescued():
                self._apply(rule)

    def _upgrade_control_plane(self, cluster):
        assert cluster.get("updates_itself"), "The installer of OpenShift 3 needs Ansible."
        read = {}
        with self._keepers_as_threads():
            with self._rescued():
                read = self._do("update") if self._may_go() else {"is_over": True}
                while not read["is_over"]:
                    read = self._take(next_step(read["state"]))
            self._do("update", end=True)
        return read.get("assessed")

    def _take(self, step):
        read = self._do("update", step=step)
        if step["action"] != "workaround":
            return read
        with self._rescued():
            for rule in read["workarounds"]:
                self._apply(rule)
        return self._do("update")

    @contextlib.contextmanager
    def _keepers_as_threads(self):
        """The Lease is renewed by a copy of the task's process, which here would be a copy of pytest."""

        def detach(work, lifeline):
            keepers.append(threading.Thread(target=work.func, args=(_Task(self), lifeline)))
            keepers[-1].start()

        keepers, (self.lifeline, own_end) = [], os.pipe()
        try:
            with mock.patch.object(lease_keeper, "detach", detach):
                yield
        finally:
            os.close(own_end)
            for keeper in keepers:
                keeper.join()
            os.close(self.lifeline)

    def _apply(self, rule):
        read = self._do("snapshot", rules=[rule], if_needed=True)
        if "snapshot" not in read:
            return
        if rule in read["leftovers"]:
            self._do("undo", rule=rule)
            read = self._do("snapshot", rules=[rule])
        self._follow(_tasks_of(read["roles"][rule]), {"workaround_read": read})
        self._do("verify", rules=[rule], every_step=True)

    def _follow(self, tasks, registered):
        """A role's steps.yml. Any keyword or expression that those do not use today is an error."""
        for task in tasks:
            if "when" in task and not registered[task["when"].removesuffix(" is changed")]["changed"]:
                continue
            (action,) = task.keys() - {"name", "when", "register", "always"}
            if action == "block":
                try:
                    self._follow(task["block"], registered)
                finally:
                    self._follow(task.get("always", ()), registered)
                continue
            given = dict(task[action])
            if "decisions" in given:
                given["decisions"] = decide(registered[DECISIONS.fullmatch(given["decisions"])[1]]["snapshot"])
            registered[task.get("register")] = self._do(action.removeprefix(PREFIX), **given)

    def _restore(self, _cluster):
        with self._rescued():
            self._do("undo")
        with self._rescued():
            if self._do("await_upgrade")["held"]:
                self._do("undo", after_upgrade=True)
            self._do("compare_health")

    @contextlib.contextmanager
    def _rescued(self):
        try:
            yield
        except RemediationError as error:
            self._do("record", error=str(error))

    def _do(self, name, **given):
        action, task = importlib.import_module(f"plugins.action.{name}").ActionModule, _Task(self)
        defaults = {key: spec.get("default") for key, spec in action.argument_spec.items()}
        task.result["changed"] = False
        try:
            with task.cleanup:
                action.perform(task, **defaults | given)
        except RemediationError as error:
            if journal := task.workspace.journal_of(task.host):
                journal.fail(printable(task.hidden(str(error))), isinstance(error, PlanError))
            raise
        if self.arguments["diff"] and task.result.get("diff"):
            Display().display(CallbackBase()._get_diff(task.result["diff"]))
        return task.result


class _Task(Task):
    def __init__(self, run):
        keywords = SimpleNamespace(delegate_to=None, check_mode=run.arguments["check"], diff=run.arguments["diff"])
        super().__init__(SimpleNamespace(_task=keywords), run.variables)
        templar = SimpleNamespace(template=lambda value: value)
        self._run = run
        self._ansible = SimpleNamespace(
            templar=lambda _: templar, parsed_sources=[], environment={}, strategy="linear", is_local=True
        )
        self._ansible.forget_remote_directory = lambda: None

    @property
    def workspace(self):
        return Workspace(self._run.scratch / "workspace")

    @cached_property
    def cluster_shell(self):
        return _Shell(Path(self.task_vars["remediation_kubeconfig"]))

    def run_lifeline(self):
        return contextlib.nullcontext(self._run.lifeline)

    def live_api(self, is_shared=True):
        return kept_proxies.adopt(super().live_api())

    def _sharing(self):
        access = self.client.access
        settings = sorted(pair for pair in self.environment.items() if pair[0] not in ("HOME", "PATH"))
        login = digest(access.kubeconfig, access.checksum, self.cluster_shell.kubeconfig.read_text(), str(settings))
        return kept_proxies.sharing(self._run.plane, access.kubeconfig, login)


class _Shell(LocalShell):
    """Every task asks for the kubeconfig's checksum, which this works out only once."""

    def __init__(self, kubeconfig):
        super().__init__({})
        self.kubeconfig = kubeconfig

    def run(self, script):
        if script != f"cksum {self.kubeconfig}":
            return super().run(script)
        key = script, self.kubeconfig.read_text()
        return _checksums.get(key) or _checksums.setdefault(key, super().run(script))
