"""Mistakes that Ansible passes over, and that would have a run judge the client's current cluster instead."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..access.files import user_files
from ..base.errors import InputError
from .inventory import NODE_GROUPS, Groups

GROUPS = ("clusters", "canary", "masters", *NODE_GROUPS)
NAMED_GROUP = re.compile(rf"^\W*({'|'.join(GROUPS)})[]\":]", re.M)
MAX_MEGABYTES = 4


def check(groups: Groups, sources: Iterable[str], variables: Iterable[str]) -> None:
    for group in groups:
        if group.lower() in GROUPS and group.lower() not in groups:
            raise InputError(f"The inventory has a group {group}. Ansible minds letter case: name it {group.lower()}.")
    for name in variables:
        if name.lower().startswith(("remediation_", "flexvolume_")) and not name.islower():
            raise InputError(
                f"The variable {name} would be ignored. Ansible minds letter case: name it {name.lower()}."
            )
    for source in sources:
        # A source may also be a directory, a script or a list of hosts.
        with suppress(ValueError):
            _require_parsed(source, user_files.read_text(source, MAX_MEGABYTES), groups)


def _require_parsed(source: str, text: str, groups: Groups) -> None:
    has_mark = not Path(source).read_bytes().startswith(text[:1].encode())
    if (has_mark or not groups.get("all")) and (lost := [g for g in NAMED_GROUP.findall(text) if g not in groups]):
        cause = "Save it as UTF-8 with no byte order mark." if has_mark else "Its warnings above say why."
        raise InputError(f"Ansible could not read the group {lost[0]} from the inventory {source}. {cause}")
