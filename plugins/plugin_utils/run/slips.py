"""What the user asked for in a way that would be passed over: an inventory, a variable, a tag or a rule's id."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterable, Mapping
from functools import partial

from ansible import constants, context
from ansible.errors import AnsibleError
from ansible.inventory.data import InventoryData
from ansible.inventory.manager import IGNORED
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import inventory_loader

from ..access.files import user_files, yaml_files
from ..base.errors import InputError, PlanError
from ..base.objects import Json
from ..base.text import did_you_mean, listing
from ..checks.catalogue import RULES, rules_with
from ..inputs import inventory, inventory_faults, variable_names
from ..inputs.parsers import OWN_RULE_HINT, unknown_rule
from ..inputs.settings import INSTALLERS_PATH, Settings
from ..inputs.table import GATHER
from ..inputs.variable_names import asks_not_to_write
from ..model.plans import PLAN, PlanPart
from ..model.snapshot import APPROVE
from ..model.vaulted import VAULTED
from ..model.waivers import WAIVERS
from .task import Task

KUBECONFIG = "remediation_kubeconfig"
NAMING = (KUBECONFIG, "remediation_context", GATHER.name)
DEFAULT_INVENTORY = "/etc/ansible/hosts"
ANSIBLES_TAGS = {"all", "untagged", "always", "never", "tagged"}


def check(task: Task) -> list[str]:
    """Returns the warnings."""
    if task.playbook.concludes:
        _check_skipped_tags(task)
    warnings = _check_variables(task)
    _check_inventory(task)
    return warnings


def require_no_dry_run(task: Task) -> None:
    """For a run that is about to write."""
    for name in variable_names.about_writing(task.available):
        if not _is_result(task.available[name]) and task.variables.get(name, partial(asks_not_to_write, name), False):
            raise InputError(
                f"The variable {name} asks for a run that writes nothing, but the collection does not read it, and "
                "would change the cluster. Add --check for a dry run, or remove the variable."
            )


def check_names(task: Task) -> list[str]:
    """Of the variables. Returns the warnings."""
    given = task.available
    results = [name for name in given if name.startswith("r") and _is_result(given[name])]
    return variable_names.warnings(list(given), results)


def _check_variables(task: Task) -> list[str]:
    given, warnings = task.available, check_names(task)
    is_offline = task.variables.get(GATHER.name, bool, False)
    if KUBECONFIG in given and not is_offline and not task.variables.get(KUBECONFIG, lambda v: str(v).strip(), ""):
        raise InputError(
            f"{KUBECONFIG} is set, but empty, so this run would look at the cluster that oc is logged in to. "
            "Give the path of the cluster's kubeconfig, or remove the variable."
        )
    _check_listed_waivers(task)
    if GATHER.name in given and not is_offline and task.playbook.saves_plan:
        warnings.append(f"{GATHER} is set, but empty, so this run looks at the live cluster.")
    return warnings


def _check_listed_waivers(task: Task) -> None:
    """Ansible keeps the last of a repeated key. A fleet's hosts share the file, so it is parsed once."""
    if isinstance(task.available.get(WAIVERS), list) and (file := task.file_of(WAIVERS)):
        find = partial(yaml_files.repeat_in_variable, file, WAIVERS, inventory_faults.MAX_MEGABYTES)
        if repeat := task.workspace.once(f"waivers in {file}", find):
            raise InputError(f"{WAIVERS} in {file} has a fault: {repeat}.")


def _is_result(value: object) -> bool:
    return isinstance(value, Mapping) and "changed" in value


def _check_inventory(task: Task) -> None:
    configured = list(constants.DEFAULT_HOST_LIST)  # type: ignore[attr-defined]
    is_typed = list(context.CLIARGS.get("inventory") or configured) != configured
    named = [name for name in task.task_vars.get("ansible_inventory_sources", ()) if name != DEFAULT_INVENTORY]
    sources = inventory_faults.Sources(named, task.parsed_sources, is_typed, _is_ignored, _why_unreadable)
    is_named = any(task.variables.get(name, bool, False) for name in (*NAMING, INSTALLERS_PATH))
    is_named |= any(task.environment.get(f"K8S_AUTH_{name}") for name in ("HOST", "KUBECONFIG", "CONTEXT"))
    inventory_faults.check(task.groups, sources, is_named or not task.playbook.concludes)
    if task.playbook.concludes and task.is_unnamed and not task.groups.get("clusters") and not is_named:
        others = set(task.groups.get("all", ())) - {*inventory.node_hosts(task.groups)}
        variables = task.task_vars["hostvars"]
        own = [host for host in sorted(others) if any(name in variables[host] for name in NAMING)]
        inventory_faults.check_fallback(task.groups, sources, own)


def _is_ignored(name: str) -> bool:
    """Up to ansible-core 2.18 the pattern is one of bytes."""
    return bool(IGNORED.search(os.fsencode(name) if isinstance(IGNORED.pattern, bytes) else name))


def _why_unreadable(file: str) -> str:
    """Ansible keeps no record of its reason, so its parser is asked again. Scripts and plugins are not run again."""
    text = user_files.read_text(file, inventory_faults.MAX_MEGABYTES)
    if re.search(r"\A#!|\A\$ANSIBLE_VAULT|^plugin:", text, re.M) or file.endswith(".toml"):
        return ""
    is_yaml = file.endswith((".yml", ".yaml", ".json")) or re.search(r"^[\w-]+:\s*$", text, re.M)
    parser = inventory_loader.get("yaml" if is_yaml else "ini")  # type: ignore[no-untyped-call]
    try:
        parser.parse(InventoryData(), DataLoader(), file)  # type: ignore[no-untyped-call]
    except AnsibleError as error:
        return str(error)
    except Exception:  # As Ansible does, which has printed it.
        return ""
    return ""


def check_tags(task: Task) -> None:
    """The playbooks have no tags, so with --tags this is their only task."""
    tags = sorted(set(task.task_vars.get("ansible_run_tags", ())) - ANSIBLES_TAGS)
    if task.inherited_tags & {*tags, "always"}:
        return
    rules = _rules_like(tags)
    message = f"--tags {','.join(tags)} selects nothing in the playbook {task.playbook.name}, which has no tags. "
    message += (
        f"To run only some rules, use -e remediation_only={','.join(rules)}"
        if rules
        else "To run only some rules, name them in remediation_only."
    )
    # A playbook that imports this one may use such a tag for its own tasks.
    endings = (f"remediation.{task.playbook.name}", f"playbooks/{task.playbook.name}.yml")
    is_direct = all(str(given).endswith(endings) for given in context.CLIARGS.get("args") or ())
    if is_direct and (rules or not {"all", "untagged"} & {*task.task_vars["ansible_run_tags"]}):
        raise InputError(message)
    if rules:
        task.result["warnings"] = [message]


def _check_skipped_tags(task: Task) -> None:
    """Other tags may be meant for other playbooks: molecule and AWX pass some to all."""
    if rules := _rules_like(tags := sorted(task.task_vars.get("ansible_skip_tags", ()))):
        raise InputError(
            f"--skip-tags {listing(tags)} leaves no rule out, because the playbooks have no tags. Choose rules with "
            f"remediation_only, or leave them out with -e remediation_skip={','.join(rules)}"
        )


def _rules_like(tags: list[str]) -> list[str]:
    return [rule for tag in tags for rule in difflib.get_close_matches(tag.lower(), RULES, n=1, cutoff=0.85)]


def require_known(rules: Iterable[str], options: Json) -> None:
    known = rules_with(options)
    for rule in (rule for rule in rules if rule not in known):
        raise InputError(f"The role or task {unknown_rule(rule, known)}.")


def require_those_of_plan(part: PlanPart, options: Json) -> None:
    if lacking := sorted({change.rule for change in part.changes} - rules_with(options).keys()):
        raise PlanError(f"{PLAN} has changes of the rule {listing(lacking)}, which this run lacks. {OWN_RULE_HINT}")


def warn_of_idle_approvals(task: Task) -> None:
    """No error, because a fleet shares its approvals and need not share its rules."""
    for entry in task.session.options.get(APPROVE, ()):
        rule = entry.partition(":")[0]
        if rule not in task.session.rules and not set(rule) & set("*?["):
            hint = did_you_mean(rule, task.session.rules)
            named = "of that name" if entry in task.session.options.get(VAULTED, ()) else rule
            task.warn(f"The approval {entry} does nothing, because there is no rule {named}{hint}. {OWN_RULE_HINT}")


def check_against_records(task: Task, settings: Settings) -> None:
    """`restore` knows a user's rule by its undo records. Once those are undone, a second run must not fail."""
    rules = rules_with(settings.options)
    named = dict.fromkeys(settings.only, "remediation_only") | dict.fromkeys(settings.skip, "remediation_skip")
    if named.keys() <= rules.keys():
        return
    from ..write.record_store import RecordStore  # An assessment loads no write path.

    recorded = {record.rule for record in RecordStore(task.api).newest_first()} - rules.keys()
    known = [*rules, *sorted(recorded)]
    for rule in (rule for rule in named if rule not in known):
        # It may be a slip for one of these.
        if recorded - named.keys() or did_you_mean(rule, rules):
            raise InputError(f"{named[rule]} {unknown_rule(rule, known)}.")
        task.warn(f"{named[rule]} names {rule}, which is no rule of this run and has nothing to undo on this cluster.")
