"""The `remediation_*` variables, checked before anything is read or written."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..access.live.client import CONTAINERIZED_CLIENT
from ..base.errors import InputError
from ..base.objects import Json
from ..base.versions import Version
from ..model import variables as parse
from ..model import waivers
from ..model.rule import Option
from ..model.variables import Variables
from ..rules import RULES
from . import rule_files, waiver_list

MASTER_KUBECONFIG = "/etc/origin/master/admin.kubeconfig"
INSTALLERS_PATH = "openshift_kubeconfig_path"
GATHER = "remediation_must_gather"


@dataclass(frozen=True)
class Settings:
    kubeconfig: str
    context: str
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
    """The values of the variables that rules declare."""

    @classmethod
    def read(cls, variables: Variables, on_master: bool, workers_kubeconfig: str = "") -> Settings:
        kubeconfig = MASTER_KUBECONFIG if on_master else variables.get(INSTALLERS_PATH, parse.text, workers_kubeconfig)
        options = {name: option for rule in RULES.values() for name, option in rule.options.items()}
        options[waivers.WAIVERS] = Option(lambda value: waiver_list.parse(value, RULES), [])
        settings = cls(
            kubeconfig=variables.get("remediation_kubeconfig", parse.text, kubeconfig),
            context=variables.get("remediation_context", parse.text, ""),
            oc=variables.get("remediation_oc", parse.text, ""),
            preferred_oc=_installers_client(variables) if on_master else "",
            cluster_version=variables.get("remediation_cluster_version", parse.version, None),
            target_version=variables.get("remediation_target_version", parse.version, None),
            only=variables.get("remediation_only", _rule_ids, []),
            skip=variables.get("remediation_skip", _rule_ids, []),
            request_timeout=variables.get("remediation_request_timeout", parse.seconds, 60),
            restore_now=variables.get("remediation_restore_now", parse.boolean, False),
            restore_timeout=variables.get("remediation_restore_timeout", parse.seconds, 14400),
            gather=variables.get(GATHER, parse.text, ""),
            gather_megabytes=variables.get(f"{GATHER}_limit", parse.number, 20_000),
            options={
                name: variables.get(name, partial(rule_files.value_of, option), option.default)
                for name, option in options.items()
            },
        )
        if not settings.selected:
            raise InputError("remediation_only and remediation_skip leave no rule to run.")
        return settings

    @property
    def selected(self) -> list[str]:
        return [rule for rule in RULES if rule in (self.only or RULES) and rule not in self.skip]


def _installers_client(variables: Variables) -> str:
    """A containerized master can also have an RPM's client, which no upgrade has touched."""
    is_containerized = variables.get("containerized", parse.is_true, False)
    return variables.get("openshift_client_binary", parse.text, CONTAINERIZED_CLIENT if is_containerized else "")


def _rule_ids(value: Any) -> list[str]:
    ids = [word.lower() for word in parse.words(value)]
    for rule in ids:
        if rule not in RULES:
            close = difflib.get_close_matches(rule, RULES, n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise ValueError(f"names an unknown rule id, {rule!r}.{hint} The rules are {', '.join(RULES)}")
    return ids
