"""The values of the variables that belong together, and the checks that concern more than one of them."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from ..access.live.client import CONTAINERIZED_CLIENT
from ..base.errors import InputError
from ..base.objects import Json
from ..base.versions import Version
from ..checks.catalogue import rules_with
from ..model import variables as parse
from ..model.approvals import APPROVE, FIXES
from ..model.playbooks import UPGRADE
from ..model.rule import OWN_RULES
from ..model.variables import Variable, Variables
from ..update.state import Event
from . import option_files, table

MASTER_KUBECONFIG = "/etc/origin/master/admin.kubeconfig"
INSTALLERS_PATH = "openshift_kubeconfig_path"


@dataclass(frozen=True)
class Settings:
    kubeconfig: str
    context: str
    cluster_ids: list[str]
    """The run is for these clusters alone. Empty stands for any."""
    oc: str
    preferred_oc: str
    """The client that the installer would use, if that one is there."""
    cluster_version: Version | None
    target_version: Version | None
    only: list[str]
    skip: list[str]
    request_timeout: int
    restore_now: bool
    restore_timeout: int
    gather: str
    gather_megabytes: int
    options: Json
    """The values of the variables that rules declare, and the user's own rules."""
    remark: str = ""
    """Why `restore` goes on without the user's own rules."""

    @classmethod
    def read(
        cls, variables: Variables, on_master: bool, workers_kubeconfig: str = "", undoes: bool = False
    ) -> Settings:
        """A run that undoes needs no rule's file, so it also takes the ids of rules that it does not have."""
        own, remark = _own_rules(variables, undoes)
        rules = rules_with(own)
        known = None if undoes else rules
        kubeconfig = MASTER_KUBECONFIG if on_master else variables.get(INSTALLERS_PATH, parse.text, workers_kubeconfig)
        options = {name: option for rule in rules.values() for name, option in rule.options.items()}
        target = variables.value(table.TARGET_VERSION)
        settings = cls(
            kubeconfig=variables.value(replace(table.KUBECONFIG, default=kubeconfig)),
            context=variables.value(table.CONTEXT),
            cluster_ids=variables.value(table.CLUSTER_ID),
            oc=variables.value(table.OC),
            preferred_oc=_installers_client(variables) if on_master else "",
            cluster_version=variables.value(table.CLUSTER_VERSION),
            target_version=_end_of(variables.value(table.ROUTE), target),
            only=variables.value(table.ONLY, known=known),
            skip=variables.value(table.SKIP, known=known),
            request_timeout=variables.value(table.REQUEST_TIMEOUT),
            restore_now=variables.value(table.RESTORE_NOW),
            restore_timeout=variables.value(table.RESTORE_TIMEOUT),
            gather=variables.value(table.GATHER),
            gather_megabytes=variables.value(table.GATHER_LIMIT),
            options={
                name: variables.value(replace(option, parse=partial(option_files.value_of, option)))
                for name, option in options.items()
            }
            | own,
            remark=remark,
        )
        settings.options[table.TARGET_VERSION.name] = [str(target)] if target else []
        settings.options[table.WAIVERS.name] = variables.value(table.WAIVERS, rules=known)
        approvals = *settings.options[APPROVE], *variables.value(table.APPROVE_ALSO)
        settings.options[APPROVE] = list(dict.fromkeys(approvals))
        if fixes := variables.value(table.FIXES, known=known):
            settings.options[FIXES] = fixes
        if not settings.selected and not (undoes and {*settings.only} - {*settings.skip}):
            raise InputError("remediation_only and remediation_skip leave no rule to run.")
        return settings

    @property
    def selected(self) -> list[str]:
        rules = rules_with(self.options)
        return [rule for rule in rules if rule in (self.only or rules) and rule not in self.skip]


def _end_of(route: list[str], target: Version | None) -> Version | None:
    if not route:
        return target
    if target and not target.covers(Version.parse(route[-1])):
        raise InputError(f"{table.ROUTE} ends at {route[-1]}, and {table.TARGET_VERSION} is {target}. Make them agree.")
    return Version.parse(route[-1])


def _own_rules(variables: Variables, undoes: bool) -> tuple[Json, str]:
    try:
        return {OWN_RULES: variables.value(table.OWN_RULES)}, ""
    except InputError as error:
        if not undoes:
            raise
        return {OWN_RULES: []}, f"{error} Changes are undone without it, but your own rules are not checked."


def _installers_client(variables: Variables) -> str:
    """A containerized master can also have an RPM's client, which no upgrade has touched."""
    is_containerized = variables.get("containerized", parse.is_true, False)
    return variables.get("openshift_client_binary", parse.text, CONTAINERIZED_CLIENT if is_containerized else "")


@dataclass(frozen=True)
class UpdateSettings:
    backup_command: list[str]
    backup_taken: bool | list[str]
    """A list has the releases of which there is a backup, or is `[EVERY_HOP]`."""
    control_plane_only: bool
    resume_pools: list[str]
    timeout: int
    batch: int
    hooks: dict[Event, str]
    soak: int
    window_end: datetime | None

    @classmethod
    def read(cls, variables: Variables) -> UpdateSettings:
        return cls(
            backup_command=_located(variables, table.BACKUP_COMMAND, Path.cwd()),
            backup_taken=variables.value(table.BACKUP_TAKEN),
            control_plane_only=variables.value(table.CONTROL_PLANE_ONLY),
            resume_pools=list(dict.fromkeys(variables.value(table.RESUME_POOLS))),
            timeout=variables.value(table.UPGRADE_TIMEOUT),
            batch=variables.value(table.BATCH),
            hooks=variables.value(table.HOOKS),
            soak=variables.value(table.SOAK),
            window_end=variables.value(table.WINDOW_END),
        )

    @staticmethod
    def refuse_on_openshift_3(variables: Variables) -> None:
        for name in (table.HOOKS.name, table.SOAK.name, table.WINDOW_END.name):
            if variables.get(name, lambda _: True, False):
                raise InputError(f"{name} works only on OpenShift 4. On OpenShift 3, use the installer's own hooks.")

    def require_backup(self) -> None:
        if not (self.backup_command or self.backup_taken):
            raise InputError(
                f"An update cannot be rolled back without an etcd backup. Set {table.BACKUP_COMMAND} to a command that "
                f"takes one. If you have just taken one yourself, add -e {table.BACKUP_TAKEN}=true."
            )


@dataclass(frozen=True)
class InstallerSettings:
    command: list[str]
    directory: Path
    hold_priority: bool

    @classmethod
    def read(cls, variables: Variables) -> InstallerSettings:
        directory = variables.value(table.INSTALLER_DIRECTORY) or Path.cwd()
        if not (command := _located(variables, table.INSTALLER_COMMAND, directory)):
            raise InputError(
                f"{UPGRADE.name} needs {table.INSTALLER_COMMAND}: the installer's command, as a list of arguments."
            )
        variables.value(table.INSTALLER_API_TIMEOUT)  # A mistake in it must not wait until the installer has run.
        return cls(command, directory, variables.value(table.INSTALLER_HOLD_PRIORITY))


def _located(variables: Variables, variable: Variable[list[str]], directory: Path) -> list[str]:
    """A command with its program's full path. Empty if the variable is unset."""
    if not (command := variables.value(variable)):
        return []
    program = os.path.expanduser(command[0])
    if not (found := shutil.which(str(directory / program) if "/" in program else program)):
        raise InputError(f"{variable}: {program} is not an executable on the controller.")
    return [os.path.abspath(found), *command[1:]]


@dataclass(frozen=True)
class NodeSettings:
    """These can differ from node to node."""

    plugin_dirs: list[str]
    declared: list[str]
    run_init: bool | list[str] | None
    init_timeout: int
    service: str
    node_name: str
    mount_table: str
    config_dir: str

    @classmethod
    def read(cls, variables: Variables) -> NodeSettings:
        return cls(
            plugin_dirs=variables.value(table.PLUGIN_DIRS),
            declared=variables.value(table.DRIVERS),
            run_init=variables.value(table.RUN_INIT),
            init_timeout=variables.value(table.INIT_TIMEOUT),
            service=variables.value(table.NODE_SERVICE),
            node_name=variables.value(table.NODE_NAME),
            mount_table=variables.value(table.MOUNT_TABLE),
            config_dir=variables.value(table.CONFIG_DIR),
        )

    def may_run_init(self, driver: str, by_default: bool) -> bool:
        if isinstance(self.run_init, list):
            return driver in self.run_init
        return by_default if self.run_init is None else self.run_init
