"""The command line that the administrator types next."""

import json
import posixpath
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import yaml
from ansible.parsing.splitter import split_args

from ..base.names import escaped_pattern
from ..inputs.settings import GATHER
from ..model.approvals import APPROVE
from ..model.plans import PLAN
from ..rules import RULES

PLAIN = re.compile(r"[\w.,:/@=+%*~-]+")
PREFIXES = "|".join(["remediation", "flexvolume", "openshift_kubeconfig", *RULES])
# The installer's command may hold secrets, and no other playbook takes it.
OWN_VARIABLE = re.compile(rf"(?!remediation_installer_)({PREFIXES})_\w+|osm_default_node_selector")


def next_command(
    arguments: Mapping[str, Any],
    default_inventory: Sequence[str],
    current: str,
    playbook: str,
    *approvals: str,
    plan: str = "",
    cluster: str = "",
    is_offline: bool = False,
) -> str:
    """This run's command, for another of the collection's playbooks.

    Approvals or a plan take the place of the run's own. `cluster` is the one host of a fleet that it is for.
    """
    target = f"ocp_upgrade.remediation.{playbook}"
    for given in arguments.get("args") or ():
        # From a checkout that is not installed, only the path works.
        if given.endswith(f"playbooks/{current}.yml"):
            target = posixpath.join(posixpath.dirname(given), f"{playbook}.yml")
    entries = [escaped_pattern(entry) for entry in approvals]
    added: dict[str, Any] = {APPROVE: entries} if entries else {PLAN: plan} if plan else {}
    dropped = {*added, *([PLAN] if approvals or playbook != "remediate" else [])}
    if is_offline and playbook != "assess":
        added[GATHER] = ""
    options = _options_to_repeat(arguments, default_inventory, {*dropped, *added})
    options += ["--limit", limit] if (limit := cluster or arguments.get("subset")) else []
    for name, value in added.items():
        listed = value if isinstance(value, str) else ",".join(value)
        options += ["-e", f"{name}={listed}" if not listed or PLAIN.fullmatch(listed) else json.dumps({name: value})]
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
