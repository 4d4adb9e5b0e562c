"""The command line that the administrator types next."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

OWN_VARIABLE = re.compile(
    r"(remediation|flexvolume|scc_priority|samples_operator|cluster_role|openshift_kubeconfig)_\w+"
)


def next_command(arguments: Mapping[str, Any], default_inventory: Sequence[str], current: str, playbook: str) -> str:
    """This run's command, for another of the collection's playbooks."""
    target = f"ocp_upgrade.remediation.{playbook}"
    for given in arguments.get("args") or ():
        # From a checkout that is not installed, only the path works.
        if given.endswith(f"playbooks/{current}.yml"):
            target = posixpath.join(posixpath.dirname(given), f"{playbook}.yml")
    return shlex.join(["ansible-playbook", target, *_options_to_repeat(arguments, default_inventory)])


def _options_to_repeat(arguments: Mapping[str, Any], default_inventory: Sequence[str]) -> list[str]:
    """The inventory and the collection's own settings. Other variables may be secret, and are left out."""
    sources = [source for source in arguments.get("inventory") or () if source not in default_inventory]
    options = [word for source in sources for word in ("-i", source)]
    for extra in arguments.get("extra_vars") or ():
        names = re.findall(r"""(?:^|[\s{,])["']?(\w+)["']?\s*[=:]""", extra)
        if extra.startswith("@") or (names and all(OWN_VARIABLE.fullmatch(name) for name in names)):
            options += ["-e", extra]
    options += ["--become"] if arguments.get("become") else []
    return options + (["--limit", arguments["subset"]] if arguments.get("subset") else [])
