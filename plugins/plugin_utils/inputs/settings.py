"""The `remediation_*` variables, checked before anything is read or written."""

from __future__ import annotations

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..access.live.client import CONTAINERIZED_CLIENT
from ..base.errors import InputError
from ..base.objects import Json
from ..base.versions import Version
from ..checks.catalogue import rules_with
from ..model import variables as parse
from ..model import waivers
from ..model.approvals import APPROVE, APPROVE_ALSO, FIXES
from ..model.course import ROUTE, exact_releases
from ..model.rule import OWN_RULES, Option
from ..model.variables import Variables
from . import own_rules, rule_files, waiver_list

MASTER_KUBECONFIG = "/etc/origin/master/admin.kubeconfig"
INSTALLERS_PATH = "openshift_kubeconfig_path"
GATHER = "remediation_must_gather"
CLUSTER_ID = "remediation_cluster_id"
RESTORE_NOW = "remediation_restore_now"
OWN_RULE_HINT = f"For a rule of your own, name its file in {OWN_RULES}."


@dataclass(frozen=True)
class Settings:
    kubeconfig: str
    context: str
    cluster_ids: list[str]
    """The run is for these clusters alone. Empty stands for any."""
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
    """The values of the variables that rules declare, and the user's own rules."""
    remark: str = ""
    """Why `restore` goes on without the user's own rules."""

    @classmethod
    def read(
        cls, variables: Variables, on_master: bool, workers_kubeconfig: str = "", undoes: bool = False
    ) -> Settings:
        """A run that undoes needs no rule's file, so it also takes the ids of rules that it does not have."""
        own, remark = _own_rules(variables, undoes)
        rules = rules_with(own)
        known = None if undoes else rules
        kubeconfig = MASTER_KUBECONFIG if on_master else variables.get(INSTALLERS_PATH, parse.text, workers_kubeconfig)
        options = {name: option for rule in rules.values() for name, option in rule.options.items()}
        options[waivers.WAIVERS] = Option(lambda value: waiver_list.parse(value, known), [])
        settings = cls(
            kubeconfig=variables.get("remediation_kubeconfig", parse.text, kubeconfig),
            context=variables.get("remediation_context", parse.text, ""),
            cluster_ids=variables.get(CLUSTER_ID, _not_empty, []),
            oc=variables.get("remediation_oc", parse.text, ""),
            preferred_oc=_installers_client(variables) if on_master else "",
            cluster_version=variables.get("remediation_cluster_version", parse.version, None),
            target_version=_target(variables),
            only=variables.get("remediation_only", partial(_rule_ids, known), []),
            skip=variables.get("remediation_skip", partial(_rule_ids, known), []),
            request_timeout=variables.get("remediation_request_timeout", parse.seconds, 60),
            restore_now=variables.get(RESTORE_NOW, parse.boolean, False),
            restore_timeout=variables.get("remediation_restore_timeout", parse.seconds, 14400),
            gather=variables.get(GATHER, parse.text, ""),
            gather_megabytes=variables.get(f"{GATHER}_limit", parse.number, 20_000),
            options={
                name: variables.get(name, partial(rule_files.value_of, option), option.default)
                for name, option in options.items()
            }
            | own,
            remark=remark,
        )
        settings.options[APPROVE] = [*settings.options[APPROVE], *variables.get(APPROVE_ALSO, parse.words, list[str]())]
        if fixes := variables.get(FIXES, partial(_fix_entries, known), list[str]()):
            settings.options[FIXES] = fixes
        if not settings.selected and not (undoes and {*settings.only} - {*settings.skip}):
            raise InputError("remediation_only and remediation_skip leave no rule to run.")
        return settings

    @property
    def selected(self) -> list[str]:
        rules = rules_with(self.options)
        return [rule for rule in rules if rule in (self.only or rules) and rule not in self.skip]


def _target(variables: Variables) -> Version | None:
    target = variables.get("remediation_target_version", parse.version, None)
    if not (route := variables.get(ROUTE, exact_releases, list[str]())):
        return target
    if target and not target.covers(Version.parse(route[-1])):
        raise InputError(f"{ROUTE} ends at {route[-1]}, and remediation_target_version is {target}. Make them agree.")
    return Version.parse(route[-1])


def _own_rules(variables: Variables, undoes: bool) -> tuple[Json, str]:
    try:
        definitions: list[Json] = variables.get(OWN_RULES, own_rules.load, [])
        return {OWN_RULES: definitions}, ""
    except InputError as error:
        if not undoes:
            raise
        return {OWN_RULES: []}, f"{error} Changes are undone without it, but your own rules are not checked."


def _installers_client(variables: Variables) -> str:
    """A containerized master can also have an RPM's client, which no upgrade has touched."""
    is_containerized = variables.get("containerized", parse.is_true, False)
    return variables.get("openshift_client_binary", parse.text, CONTAINERIZED_CLIENT if is_containerized else "")


def _not_empty(value: Any) -> list[str]:
    """An empty list would lift the limit that the variable is there to set."""
    if not (entries := parse.words(value)):
        raise ValueError("has no entry. Give at least one, or remove the variable")
    return entries


def _fix_entries(known: Collection[str] | None, value: Any) -> list[str]:
    for entry in (entries := _not_empty(value)):
        rule, colon, _ = entry.partition(":")
        if not colon:
            raise ValueError(f"has the entry {entry!r}, which is not of the form rule:object")
        if known is not None and rule not in known:
            raise ValueError(unknown_rule(rule, known))
    return entries


def _rule_ids(known: Collection[str] | None, value: Any) -> list[str]:
    ids = [word.lower() for word in parse.words(value)]
    for rule in ids:
        if known is not None and rule not in known:
            raise ValueError(unknown_rule(rule, known))
    return ids


def unknown_rule(rule: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(rule, known, n=1)
    hint = f"Did you mean {close[0]}?" if close else OWN_RULE_HINT
    return f"names an unknown rule id, {rule!r}. {hint} The rules are {', '.join(known)}"
