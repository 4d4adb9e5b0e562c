"""The filter that reads denials. It is documented in the YAML file of its name."""

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.base.objects import Json
from ..plugin_utils.checks.permissions.denials.denial import PUBLIC_FIELDS
from ..plugin_utils.checks.permissions.denials.parser import parse


def rbac_denials(log: Any) -> list[Json]:
    if isinstance(log, list | tuple) and all(isinstance(line, str) for line in log):
        log = "\n".join(log)
    if isinstance(log, bytes):
        log = log.decode(errors="replace")
    if not isinstance(log, str):
        str(log)  # An undefined variable raises its own, clearer error.
        raise AnsibleFilterError(f"rbac_denials takes text or a list of lines, not {type(log).__name__}.")
    distinct = dict.fromkeys(denial[: len(PUBLIC_FIELDS)] for denial in parse(log))
    return [dict(zip(PUBLIC_FIELDS, fields, strict=True)) for fields in distinct]


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"rbac_denials": rbac_denials}
