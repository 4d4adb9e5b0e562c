"""The command line that the administrator types next."""

import json
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from ansible.parsing.splitter import split_args

from ..approvals import APPROVE

PLAIN = re.compile(r"[\w.,:/@=+%*~-]+")
OWN_VARIABLE = re.compile(
    # The installer's command may hold secrets, and no other playbook takes it.
    r"(?!remediation_installer_)(remediation|flexvolume|scc_priority|samples_operator|cluster_role|daemonset_pods|image_pruner|pdb_blocks_drain|openshift_kubeconfig)_\w+"
    r"|osm_default_node_selector"
)


def next_command(
    arguments: Mapping[str, Any], default_inventory: Sequence[str], current: str, playbook: str, *approvals: str
) -> str:
    """This run's command, for another of the collection's playbooks. Approvals take the place of the run's own."""
    target = f"ocp_upgrade.remediation.{playbook}"
    for given in arguments.get("args") or ():
        # From a checkout that is not installed, only the path works.
        if given.endswith(f"playbooks/{current}.yml"):
            target = posixpath.join(posixpath.dirname(given), f"{playbook}.yml")
    options = _options_to_repeat(arguments, default_inventory, APPROVE if approvals else "")
    if approvals:
        listed = ",".join(approvals)
        options += ["-e", f"{APPROVE}={listed}" if PLAIN.fullmatch(listed) else json.dumps({APPROVE: approvals})]
    return shlex.join(["ansible-playbook", target, *options])


def _options_to_repeat(arguments: Mapping[str, Any], default_inventory: Sequence[str], but: str) -> list[str]:
    """The inventory and the collection's own settings. Other variables may be secret, and are left out."""
    sources = [source for source in arguments.get("inventory") or () if source not in default_inventory]
    options = [word for source in sources for word in ("-i", source)]
    for extra in filter(None, (_own_part(extra, but) for extra in arguments.get("extra_vars") or ())):
        options += ["-e", extra]
    options += ["--become"] if arguments.get("become") else []
    return options + (["--limit", arguments["subset"]] if arguments.get("subset") else [])


def _own_part(extra: str, but: str) -> str:
    """One `-e`, cut down to the collection's variables. Ansible has already parsed it."""

    def is_own(name: str) -> bool:
        return name != but and bool(OWN_VARIABLE.fullmatch(name))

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
