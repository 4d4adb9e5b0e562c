"""A driver's `init` reply, read as Kubernetes' Go parser reads it.

Keys match without regard to case, the last value wins, and several `capabilities` objects are merged.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ..base.objects import Json
from ..base.text import first_line

RELABEL = "selinuxrelabel"
FIELD_TYPES = {"status": str, "message": str, "device": str, "volumename": str, "attached": bool}
CAPABILITIES = ("attach", RELABEL, "supportsmetrics", "fsgroup", "requiresfsresize")
CRASH = 'its reply has "capabilities": null, which crashes the controller manager'


@dataclass
class Reply:
    problem: str = ""
    """Why Kubernetes would not load the driver."""
    fields: Json = field(default_factory=dict)
    capabilities: Json = field(default_factory=dict)

    @property
    def relabels(self) -> bool:
        return self.capabilities.get(RELABEL) is not False


class _Pairs(tuple[tuple[str, Any], ...]):
    """A JSON object with its duplicate keys."""


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def parse(captured: str) -> Reply:
    """From what run_init captured: the output, then a line with the exit status."""
    ended = re.fullmatch(r"(.*)\nexit status (\d+)", captured, re.S)
    if not ended:
        return Reply("init did not finish within flexvolume_init_timeout, or printed more than 64 KiB")
    output, code = ended[1], int(ended[2])
    shown = repr(first_line(output, 120))
    if code:
        return Reply(f"init exited with {code}: {shown}")
    try:
        pairs = json.loads(output, object_pairs_hook=_Pairs, parse_constant=_refuse)
    except (ValueError, RecursionError):
        pairs = None
    if not isinstance(pairs, _Pairs):
        return Reply(f"init must print one JSON object and nothing else, on stderr too. Its output starts {shown}")
    reply = Reply()
    for key, value in pairs:
        if key.lower() != "capabilities":
            problem = _store(reply.fields, key, value, FIELD_TYPES.get(key.lower()))
        elif isinstance(value, _Pairs):
            problems = [_store(reply.capabilities, k, v, bool if k.lower() in CAPABILITIES else None) for k, v in value]
            problem = next(filter(None, problems), "")
        else:
            problem = CRASH if value is None else "capabilities is not an object in its reply"
        if problem:
            return Reply(problem)
    if reply.fields.get("status") != "Success":
        return Reply(f'the status in its reply is not "Success": {shown}')
    return reply


def _store(into: Json, key: str, value: Any, kind: type | None) -> str:
    if value is None:
        return ""
    into[key.lower()] = value
    return (
        f"{key} is not {'true or false' if kind is bool else 'text'} in its reply"
        if kind and type(value) is not kind
        else ""
    )


def difference(before: Reply, after: Reply) -> str:
    """What is wrong with a wrapped driver's reply. Empty if relabelling is off and all else is the same."""
    if before.problem or after.problem:
        return before.problem or f"once wrapped, {after.problem}"
    if after.relabels:
        return "once wrapped, its reply still asks for relabelling"
    old, new = (
        {**reply.fields, **{f"capabilities.{k}": v for k, v in reply.capabilities.items()}} for reply in (before, after)
    )
    changed = sorted(key for key in {*old, *new} - {f"capabilities.{RELABEL}"} if old.get(key) != new.get(key))
    return f"once wrapped, its reply differs in {', '.join(changed)}" if changed else ""
