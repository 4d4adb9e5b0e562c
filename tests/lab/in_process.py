"""`assess`, `remediate` and `restore` of one cluster, with the collection's actions called in the test's process.

The actions, the filter, `oc` and the server are real. Ansible is left out, and the proxy is kept from run to run, so a
run costs a quarter. What follows here is the order of the playbooks' tasks, and test_lab.py compares the two.
"""

import contextlib
import importlib
import json
import os
import tempfile
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import yaml
from ansible import context
from ansible.utils.display import Display

from plugins.filter.rules import decide
from plugins.plugin_utils.access.live.proxy import Sharing
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.errors import PlanError, RemediationError
from plugins.plugin_utils.base.text import printable
from plugins.plugin_utils.journal.journal import Workspace, digest
from plugins.plugin_utils.run.task import Task

from . import playbooks

PREFIX = "ocp_upgrade.remediation."
OF_ANSIBLE = {"hosts", "ansible", "cold"}
_views = {}


def _tasks_of(role):
    return yaml.safe_load((playbooks.ROOT / "roles" / role / "tasks" / "steps.yml").read_text())


def is_plain(role):
    """Whether it only makes changes, with no condition and no block."""
    return all(task.keys() == {"name", f"{PREFIX}change"} for task in _tasks_of(role))


def can_run(playbook, options, variables):
    is_bare = {*options} <= {"--check"} and all(variables.get(name) is None for name in OF_ANSIBLE)
    is_named = variables.get("remediation_kubeconfig") and "{{" not in str(variables)
    has_settings = playbooks.IS_COLD or "ANSIBLE_" in str(variables.get("environment"))
    return bool(playbook in ("assess", "remediate", "restore") and is_bare and is_named and not has_settings)


def run(plane, playbook, directory, *options, **variables):
    """As `playbooks.run`. The output has what the actions print, and nothing of Ansible's."""
    command, lines = playbooks.command(playbook, directory, *options, **variables), []
    extras = command["args"][3 : len(command["args"]) - len(options) : 2]
    arguments = {"args": [PREFIX + playbook], "extra_vars": extras, "check": bool(options)}
    Path(directory, "upgrade-report", "report.json").unlink(missing_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(directory),
        mock.patch.dict(os.environ, command["env"], clear=True),
        mock.patch.object(context, "CLIARGS", arguments),
        mock.patch.object(Display(), "display", lambda text, **_: lines.append(text)),
        mock.patch.object(Display(), "warning", lambda text: lines.append(f"[WARNING]: {text}")),
    ):
        failure = _Run(plane, playbook, Path(scratch), arguments).play()
    report = playbooks.report_in(directory) if Path(directory, "upgrade-report", "report.json").exists() else None
    return playbooks.Run(2 if failure else 0, "\n".join([*lines, failure]), report)


class _Run:
    def __init__(self, plane, playbook, scratch, arguments):
        self.plane, self.playbook, self.scratch, self.is_check = plane, playbook, scratch, arguments["check"]
        self.variables = {
            "inventory_hostname": "localhost",
            "groups": {"all": [], "ungrouped": []},
            "hostvars": {"localhost": {}},
            "ansible_play_batch": ["localhost"],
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
            self._remediate(cluster["roles"]) if self.playbook == "remediate" else self._restore()
            with self._rescued():
                self._do("assess")
        return self._do("report")["failure"]

    def _remediate(self, rules):
        if "remediation_plan" in self.variables:
            with self._rescued():
                self._do("check_plan")
        for rule in rules if self._do("take_turn")["go"] else ():
            with self._rescued():
                self._apply(rule)

    def _apply(self, rule):
        read = self._do("snapshot", rules=[rule], if_needed=True)
        if "snapshot" not in read:
            return
        if rule in read["leftovers"]:
            self._do("undo", rule=rule)
            read = self._do("snapshot", rules=[rule])
        role = read["roles"][rule]
        assert is_plain(role), f"The role {role} needs Ansible."
        for task in _tasks_of(role):
            self._do("change", decisions=decide(read["snapshot"]), steps=task[f"{PREFIX}change"]["steps"])
        self._do("verify", rules=[rule], every_step=True)

    def _restore(self):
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
        return task.result


class _Task(Task):
    def __init__(self, run):
        keywords = SimpleNamespace(delegate_to=None, check_mode=run.is_check, diff=False)
        super().__init__(SimpleNamespace(_task=keywords), run.variables)
        templar = SimpleNamespace(template=lambda value: value)
        self._run = run
        self._ansible = SimpleNamespace(
            templar=lambda _: templar, parsed_sources=[], environment={}, strategy="linear", is_local=True
        )

    @property
    def workspace(self):
        return Workspace(self._run.scratch / "workspace")

    @cached_property
    def cluster_shell(self):
        return _Shell(Path(self.task_vars["remediation_kubeconfig"]))

    def _sharing(self):
        """A proxy for each login, until the control plane is rewound."""
        access, plane = self.client.access, self._run.plane
        settings = sorted(pair for pair in self.environment.items() if pair[0] not in ("HOME", "PATH"))
        login = digest(access.kubeconfig, access.checksum, self.cluster_shell.kubeconfig.read_text(), str(settings))
        return Sharing(plane.directory / f"proxy-{login}", "", lambda: _lifeline(plane))


@contextlib.contextmanager
def _lifeline(plane):
    lifeline, own_end = os.pipe()
    plane.own(SimpleNamespace(stop=lambda: os.close(own_end)))
    yield lifeline
    os.close(lifeline)


class _Shell(LocalShell):
    """It asks the client only once what a kubeconfig says."""

    def __init__(self, kubeconfig):
        super().__init__({})
        self.kubeconfig = kubeconfig

    def run(self, script):
        if " config view " not in script:
            return super().run(script)
        key = script, self.kubeconfig.read_text()
        return _views.get(key) or _views.setdefault(key, super().run(script))
