"""The command line that the administrator types next."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import yaml
from ansible.parsing.splitter import split_args

from ..access.live.client import Access
from ..base.command_lines import command_line
from ..base.names import escaped_pattern, without_templates
from ..base.redaction import without_secrets
from ..checks.catalogue import RULES
from ..inputs.table import CLUSTER_ID, GATHER, NODE_PREFIX, RESTORE_NOW
from ..journal.events import FindingName
from ..model.approvals import APPROVE, APPROVE_ALSO, FIXES, entry
from ..model.course import RESUME_POOLS, WINDOW_END
from ..model.plans import PLAN
from ..model.playbooks import Playbook
from ..model.vaulted import SEAL

PLAIN = re.compile(r"[\w.,:/@=+%*~-]+")
URL = re.compile(r"""https?://[^\s"'\\]+""")
NEXT_WINDOW_END = "YYYY-MM-DDTHH:MM+HH:MM"
"""It is refused as it stands. With no end at all, the command would reboot workers at any hour."""
LONG = 300
"""A longer `-e` goes in a file."""
ONLY, SKIP = "remediation_only", "remediation_skip"
FOR_ONE_RUN = (RESTORE_NOW.name, RESUME_POOLS, FIXES)
"""They say what one run is to do, and are never carried on."""
OPTIONS = [name for rule in RULES.values() for name in rule.options]
PREFIXES = "|".join(["remediation", "openshift_kubeconfig", NODE_PREFIX, *RULES])
CONNECTION = r"ansible_(connection|host|port|(ssh_)?(user|private_key_file)|become(_user|_method)?)"
# A command may hold secrets, and no other playbook takes one.
OWN_VARIABLE = re.compile("|".join([rf"(?!remediation_(installer|backup)_)({PREFIXES})_\w+", CONNECTION, *OPTIONS]))
# How Ansible gets at hosts and vaults, by its own names for the options. None of these holds a password.
SWITCHES = {
    "ask_vault_pass": "--ask-vault-pass",
    "ask_pass": "--ask-pass",
    "become": "--become",
    "become_ask_pass": "--ask-become-pass",
}
VALUES = {
    "vault_ids": "--vault-id",
    "vault_password_files": "--vault-password-file",
    "remote_user": "--user",
    "private_key_file": "--private-key",
    "connection": "--connection",
    "connection_password_file": "--connection-password-file",
    "ssh_common_args": "--ssh-common-args",
    "ssh_extra_args": "--ssh-extra-args",
    "become_user": "--become-user",
    "become_method": "--become-method",
    "become_password_file": "--become-password-file",
}
DEFAULTS = {"connection": "ssh", "become_method": "sudo"}


@dataclass(frozen=True)
class CommandLine:
    """The one that started this run, as far as it concerns one cluster, or a whole fleet."""

    arguments: Mapping[str, Any]
    default_inventory: Sequence[str]
    playbook: Playbook
    approved: Sequence[str] = ()
    limit: str = ""
    is_offline: bool = False
    skipped: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, Any] = field(default_factory=dict)
    """What this run had from its environment or from the user's own playbook, and the next one would lack."""
    save: Callable[[str], str] | None = None
    """Puts JSON in a file, and returns the file's path."""
    cluster_ids: Sequence[str] = ()
    is_vague: bool = False
    """The command may not name the cluster, so even one that only reads has to check the id."""
    defined: Collection[str] = ()
    """The collection's variables that this run had, from any source."""
    has_plan: bool = False

    def running(
        self,
        playbook: Playbook,
        approvals: Sequence[str] = (),
        plan: str = "",
        gather: str = "",
        skipping: Sequence[str] = (),
        resuming: Sequence[str] = (),
        fixes: Sequence[FindingName] = (),
        restoring: Collection[str] = (),
        in_next_window: bool = False,
    ) -> str:
        """The same for another playbook. Approvals are added to the run's own, and a plan takes their place.

        It fixes the findings in `fixes` and no others. `restoring` are the rules whose changes it is to put back.
        `in_next_window` it goes on with this run, and so keeps its plan and the pools to resume.
        """
        added: dict[str, Any] = {PLAN: plan} if plan else {}
        if self.cluster_ids and not plan and (playbook.writes or self.is_vague):
            added[CLUSTER_ID.name] = self.cluster_ids
        if skipping or not {*self.skipped}.isdisjoint(restoring):
            added[SKIP] = [rule for rule in (*self.skipped, *skipping) if rule not in restoring]
        if resuming:
            added[RESUME_POOLS] = resuming
        if gather or (self.is_offline and playbook.writes):
            added[GATHER.name] = gather
        if fixes:
            added[FIXES] = list(dict.fromkeys(entry(name.rule, name.object) for name in fixes))
        # With remediation_only, restore would undo lasting fixes too, and leave other rules' temporary ones.
        # And what a restore was to undo is no choice of rules for the run after it.
        unwanted = [*FOR_ONE_RUN, *[ONLY] * (playbook.undoes or self.playbook.undoes)]
        unwanted += [PLAN] if fixes or approvals or not (playbook.follows_plan or resuming) else []
        if in_next_window:
            added[WINDOW_END], unwanted = NEXT_WINDOW_END, []
        heeded = [name for name in unwanted if name not in added and _heeds(playbook, name)]
        added = {name: "" for name in heeded if self._would_linger(name)} | added
        dropped = {*added, *unwanted}
        extras = [self._extra(name, value) for name, value in added.items()]
        if (approving := self._approvals(approvals, bool(plan), bool(fixes))) is not None:
            extras += approving
            dropped |= {APPROVE_ALSO} if self._has_vaulted_approvals else {APPROVE, APPROVE_ALSO}
        carried = [text for name, text in self._carried.items() if name not in dropped]
        own = (_own_part(extra, frozenset({*dropped, *self.variables})) for extra in self._extras)
        own = (URL.sub(lambda url: without_secrets(url[0]), extra) for extra in own)
        options = [*self._sources, *_each("-e", list(filter(None, own))), *self._access]
        options += ["--limit", limit] if (limit := self.limit or self.arguments.get("subset")) else []
        prefix = ["env", *map("=".join, self.environment.items())] if self.environment else []
        target = self._target(playbook)
        return command_line([*prefix, "ansible-playbook", target, *options, *_each("-e", [*carried, *extras])])

    @property
    def _extras(self) -> Sequence[str]:
        return self.arguments.get("extra_vars") or ()

    @cached_property
    def _carried(self) -> dict[str, str]:
        return {name: self._extra(name, value) for name, value in self.variables.items()}

    def _is_inline(self, name: str) -> bool:
        return any(_own_part(extra, frozenset([name])) != _own_part(extra, frozenset()) for extra in self._extras)

    def _would_linger(self, name: str) -> bool:
        """A file or the inventory gives it to the next run too, unless the command empties it."""
        is_elsewhere = any(extra.startswith("@") or extra == f"{name}=" for extra in self._extras)
        return name in self.defined and (is_elsewhere or not self._is_inline(name))

    @cached_property
    def _has_vaulted_approvals(self) -> bool:
        return any(given.startswith(SEAL) for given in self.approved)

    def _approvals(self, more: Sequence[str], has_new_plan: bool, has_fixes: bool) -> list[str] | None:
        """What takes the place of the run's own approvals. None where those stay as they were typed."""
        if self._has_vaulted_approvals:
            # The vault gives its approvals again, so the command only adds to them.
            typed = [given for given in (*self.approved, *more) if not given.startswith(SEAL)]
            return [self._extra(APPROVE_ALSO, list(map(escaped_pattern, typed)))] if more else None
        if has_new_plan:
            return []
        loses_its_plan = has_fixes and self.has_plan and self.approved
        if more or loses_its_plan or (self._long_approvals and self._is_inline(APPROVE)):
            return self._approving(list(map(escaped_pattern, more)))
        return None

    def _approving(self, more: list[str]) -> list[str]:
        """Every finding has a command, so a long list is written once and is not repeated for each."""
        if self._long_approvals:
            return [self._long_approvals, *([self._extra(APPROVE_ALSO, more)] if more else [])]
        return [self._extra(APPROVE, [*map(escaped_pattern, self.approved), *more])]

    @cached_property
    def _long_approvals(self) -> str:
        is_long = len(",".join(self.approved)) > LONG
        return self._extra(APPROVE, list(map(escaped_pattern, self.approved))) if is_long else ""

    def _extra(self, name: str, value: Any) -> str:
        is_words = isinstance(value, list | tuple) and all(isinstance(word, str) and "," not in word for word in value)
        listed = ",".join(value) if is_words else value
        if isinstance(listed, str) and len(listed) <= LONG and (not listed or PLAIN.fullmatch(listed)):
            return f"{name}={listed}"
        text = json.dumps({name: _untemplated(value)})
        if len(text) > LONG and self.save:
            return "@" + self.save(json.dumps(json.loads(text), indent=2) + "\n")
        return text

    def _target(self, playbook: Playbook) -> str:
        for given in self.arguments.get("args") or ():
            # From a checkout that is not installed, only the path works.
            if given.endswith(f"playbooks/{self.playbook.name}.yml"):
                return posixpath.join(posixpath.dirname(given), f"{playbook.name}.yml")
        return f"ocp_upgrade.remediation.{playbook.name}"

    @property
    def _sources(self) -> list[str]:
        return _each(
            "-i", [name for name in self.arguments.get("inventory") or () if name not in self.default_inventory]
        )

    @cached_property
    def _access(self) -> list[str]:
        words = [option for name, option in SWITCHES.items() if self.arguments.get(name)]
        for name, option in VALUES.items():
            if (given := self.arguments.get(name)) and given != DEFAULTS.get(name):
                words += [f"{option}={value}" for value in ([given] if isinstance(given, str) else given)]
        return words


def naming_the_cluster(access: Access) -> tuple[dict[str, str], dict[str, str]]:
    """The environment and the variables that lead another shell to the same cluster."""
    if access.origin == "K8S_AUTH":
        return {"K8S_AUTH_HOST": access.server}, {}
    if access.origin == "variables":
        return {}, {}
    named = {"remediation_kubeconfig": access.kubeconfig, "remediation_context": access.context_in_use}
    if access.is_secret:
        del named["remediation_context"]
    return {}, {name: value for name, value in named.items() if value}


def naming_the_fleet(accesses: Collection[Access]) -> dict[str, str]:
    """The environment alone, because a variable on the command line would hold for every host."""
    kubeconfigs = {access.kubeconfig for access in accesses if access.origin == "environment"}
    return {"KUBECONFIG": kubeconfigs.pop()} if len(kubeconfigs) == 1 else {}


def _heeds(playbook: Playbook, name: str) -> bool:
    if name == RESTORE_NOW.name:
        return playbook.undoes
    if name == PLAN:
        return playbook.follows_plan
    return playbook.runs_installer if name == RESUME_POOLS else True


def _untemplated(value: Any) -> Any:
    """Ansible would take braces in a variable for a template."""
    if isinstance(value, Mapping):
        return {key: _untemplated(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_untemplated, value))
    return {"__ansible_unsafe": value} if isinstance(value, str) and without_templates(value) != value else value


def _each(option: str, values: Sequence[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


@lru_cache(maxsize=256)
def _own_part(extra: str, but: frozenset[str]) -> str:
    """One `-e`, cut down to the collection's variables. Others may be secret. Ansible has already parsed it."""

    def is_own(name: str) -> bool:
        return name not in but and bool(OWN_VARIABLE.fullmatch(name))

    if extra.startswith("@"):
        return extra
    if extra.startswith("{"):
        try:
            given = json.loads(extra)
        except ValueError:
            # Base loading leaves every scalar as it was typed, so 4.20 does not become 4.2.
            given = yaml.load(extra, Loader=yaml.BaseLoader)
        own = {name: value for name, value in given.items() if is_own(name)}
        return extra if own == given else json.dumps(own) if own else ""
    pairs = split_args(extra)  # type: ignore[no-untyped-call]
    return " ".join(pair for pair in pairs if is_own(pair.partition("=")[0]))
