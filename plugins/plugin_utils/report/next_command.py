"""The command line that the administrator types next."""

import json
import posixpath
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml
from ansible.parsing.splitter import split_args

from ..base.names import escaped_pattern
from ..inputs.node_settings import NODE_PREFIX
from ..inputs.settings import GATHER
from ..model.approvals import APPROVE
from ..model.course import RESUME_POOLS
from ..model.plans import PLAN
from ..model.playbooks import Playbook
from ..rules import RULES

PLAIN = re.compile(r"[\w.,:/@=+%*~-]+")
OPTIONS = [name for rule in RULES.values() for name in rule.options]
PREFIXES = "|".join(["remediation", "openshift_kubeconfig", NODE_PREFIX, *RULES])
# A command may hold secrets, and no other playbook takes one.
OWN_VARIABLE = re.compile("|".join([rf"(?!remediation_(installer|backup)_)({PREFIXES})_\w+", *OPTIONS]))


@dataclass(frozen=True)
class CommandLine:
    """The one that started this run, as far as it concerns one cluster."""

    arguments: Mapping[str, Any]
    default_inventory: Sequence[str]
    playbook: Playbook
    approved: Sequence[str] = ()
    limit: str = ""
    is_offline: bool = False
    skipped: Sequence[str] = ()

    def running(
        self,
        playbook: Playbook,
        approvals: Sequence[str] = (),
        plan: str = "",
        gather: str = "",
        skipping: Sequence[str] = (),
        resuming: Sequence[str] = (),
    ) -> str:
        """The same for another playbook. Approvals are added to the run's own, and a plan takes their place."""
        target = f"ocp_upgrade.remediation.{playbook.name}"
        for given in self.arguments.get("args") or ():
            # From a checkout that is not installed, only the path works.
            if given.endswith(f"playbooks/{self.playbook.name}.yml"):
                target = posixpath.join(posixpath.dirname(given), f"{playbook.name}.yml")
        added: dict[str, Any] = {PLAN: plan} if plan else {}
        if approvals:
            added = {APPROVE: [escaped_pattern(entry) for entry in (*self.approved, *approvals)]}
        if skipping:
            added["remediation_skip"] = [*self.skipped, *skipping]
        if resuming:
            added[RESUME_POOLS] = resuming
        if gather or (self.is_offline and playbook.writes):
            added[GATHER] = gather
        dropped = {*added, *([PLAN] if approvals or not (playbook.follows_plan or resuming) else [])}
        options = _options_to_repeat(self.arguments, self.default_inventory, dropped)
        options += ["--limit", limit] if (limit := self.limit or self.arguments.get("subset")) else []
        for name, value in added.items():
            listed = value if isinstance(value, str) else ",".join(value)
            is_plain = not listed or PLAIN.fullmatch(listed)
            options += ["-e", f"{name}={listed}" if is_plain else json.dumps({name: value})]
        return shlex.join(["ansible-playbook", target, *options])


def _options_to_repeat(
    arguments: Mapping[str, Any], default_inventory: Sequence[str], but: Collection[str]
) -> list[str]:
    """The inventory and the collection's own settings. Other variables may be secret, and are left out."""
    sources = [source for source in arguments.get("inventory") or () if source not in default_inventory]
    options = [word for source in sources for word in ("-i", source)]
    for extra in filter(None, (_own_part(extra, but) for extra in arguments.get("extra_vars") or ())):
        options += ["-e", extra]
    return options + (["--become"] if arguments.get("become") else [])


def _own_part(extra: str, but: Collection[str]) -> str:
    """One `-e`, cut down to the collection's variables. Ansible has already parsed it."""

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
