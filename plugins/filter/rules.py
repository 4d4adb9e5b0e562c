"""The filters that ask the rules. Each is documented in the YAML file of its name."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.base.codec import decode, encode
from ..plugin_utils.base.errors import MALFORMED, RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.checks.catalogue import rules_with
from ..plugin_utils.inputs import inventory
from ..plugin_utils.model.decisions import WeighedFinding, decision
from ..plugin_utils.model.snapshot import Snapshot, shared
from ..plugin_utils.update import planner
from ..plugin_utils.update.state import State


def _load(snapshot: Any) -> Snapshot:
    if isinstance(snapshot, Snapshot):  # From an action that has just read it.
        return snapshot
    if not isinstance(snapshot, str):
        raise AnsibleFilterError(f"A snapshot is a path or one string, not {type(snapshot).__name__}.")
    try:
        return shared(snapshot if snapshot.startswith("{") else Path(snapshot).read_text(encoding="utf-8"))
    except (OSError, RemediationError) as error:
        raise AnsibleFilterError(str(error)) from None


def decide(snapshot: str | Snapshot) -> list[Json]:
    loaded = _load(snapshot)
    rules = rules_with(loaded.options)
    return [encode(decision(rules[rule], loaded)) for rule in loaded.rules]


def undo_plan(snapshot: str, host: str) -> list[Json]:
    loaded = _load(snapshot)
    known = rules_with(loaded.options)
    rules, upgrade = [known[rule] for rule in loaded.rules], loaded.upgrade
    return [encode(WeighedFinding.of(r, found, upgrade)) for r in rules for found in r.undo_on_node(loaded, host)]


def next_step(state: str | Mapping[str, Any]) -> Json:
    try:
        if isinstance(state, str):
            state = json.loads(state if state.startswith("{") else Path(state).read_text(encoding="utf-8"))
        return dict(encode(planner.next_step(decode(State, state))))
    except (OSError, *MALFORMED) as error:
        raise AnsibleFilterError(f"This is not the state of an update, as ansible-doc describes it: {error}") from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "decide": decide,
            "next_step": next_step,
            "undo_plan": undo_plan,
            "cluster_hosts": inventory.cluster_hosts,
            "installer_hosts": inventory.installer_hosts,
            "node_hosts": inventory.node_hosts,
        }
