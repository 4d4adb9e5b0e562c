"""What the rules could not read, listed once for each cause, with the command that cures it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import get_args

from ..access.offline.gather import WHOLE
from ..base.command_lines import command_line
from ..base.errors import Cause, Missing
from ..base.text import now
from ..cluster import monitoring_stack
from ..cluster.inside import survey
from ..cluster.managed import Service
from ..journal.session import Session
from ..model.decisions import Decision, WeighedFinding
from ..model.findings import Command
from ..model.playbooks import Playbook
from .entries import NotCheckedEntry, UncheckedRule

DEPLOY = Path(__file__).resolve().parents[3] / "deploy"
SUMMARIES: dict[Cause, str] = {
    "not_gathered": "The gather lacks data that some checks need.",
    "forbidden": "This user is not allowed to read data that some checks need.",
    "logged_out": "The login expired during the run.",
    "unanswered": "The API server did not answer some requests.",
    "unusable": "Data that some checks need is missing or damaged.",
    "monitoring": "The cluster's monitoring could not be asked.",
    "inspection_forbidden": "This user is not allowed to inspect the nodes.",
    "inspection_failed": "Some nodes could not be inspected.",
    "not_inspected": "Some faults show only inside a node.",
}
SAY_NO_MORE: tuple[Cause, ...] = ("not_gathered", "forbidden", "inspection_forbidden", "not_inspected")
"""For these, each error says only what the summary and the resources do."""


def by_cause(decisions: Collection[Decision], session: Session, playbook: Playbook) -> list[NotCheckedEntry]:
    entries = []
    for cause in get_args(Cause):
        hindered = [decision for decision in decisions if any(read.cause == cause for read in decision.missing)]
        if not hindered:
            continue
        missing = [read for decision in hindered for read in decision.missing if read.cause == cause]
        errors = [] if cause in SAY_NO_MORE else [read.error for read in missing]
        own = [decision for decision in hindered if session.rules[decision.rule].file]
        own_kinds = sorted({read.label for decision in own for read in decision.missing if read.cause == cause})
        remedy, command = _cure(cause, session, playbook, own_kinds, len(own) == len(hindered))
        entries.append(
            NotCheckedEntry(
                cause=cause,
                summary=SUMMARIES[cause],
                resources=sorted({read.label for read in missing}),
                errors=list(dict.fromkeys(errors)),
                rules=[
                    UncheckedRule(d.rule, session.rules[d.rule].looks_for(), d.only_advises or cause == "not_inspected")
                    for d in hindered
                ],
                remedy=remedy,
                command=command_line(command) if command else None,
                gather=_new_gather(session) if cause == "not_gathered" else None,
            )
        )
    return entries


def of_control_plane(service: Service) -> list[NotCheckedEntry]:
    """No permission shows a hosted one from inside its cluster."""
    remedy = "Red Hat watches it." if service.is_dedicated else "To check it, assess the management cluster."
    summary = "The control plane is hosted, and cannot be seen from inside this cluster."
    parts = ["etcd", "the control plane's pods", "the HostedCluster", "the NodePools"]
    return [NotCheckedEntry("hosted", summary, parts, [], [], remedy, None, None)] if service.is_hosted else []


def with_its_cure(finding: WeighedFinding, missing: list[Missing], takes_inspections: bool) -> WeighedFinding:
    """For a finding that stands for failed reads: the commands that add to a gather what it lacks."""
    lacking = [read for read in missing if read.cause == "not_gathered"]
    if lacking and not takes_inspections:
        return replace(finding, remedy="An Insights archive lacks this. Assess the live cluster or a complete gather.")
    # oc adds to a used directory and deletes nothing, so each attempt gets its own.
    start = f"--dest-dir=added-{now().replace(':', '')}/{WHOLE}"
    wanted = {read.kind: ["--all-namespaces", start + read.kind] for read in lacking if read.kind}
    wanted |= {f"namespace/{read.namespace}": [] for read in lacking if read.namespace}
    commands = [
        Command.oc(f"To add {name}, run this in the gather's directory", "adm inspect", name, *options)
        for name, options in wanted.items()
    ]
    return replace(finding, remedy="", commands=commands) if commands else finding


def _new_gather(session: Session) -> str:
    """The script refuses a directory that is in use. It is named for the cluster, since a fleet may need several."""
    name = "full-gather-" + re.sub(r"\W", "", session.cluster_id)[:8]
    paths = (Path(name if number == 1 else f"{name}-{number}").absolute() for number in count(1))
    return str(next(path for path in paths if not path.exists()))


def _cure(
    cause: Cause, session: Session, playbook: Playbook, own_kinds: list[str], is_all_own: bool
) -> tuple[str, list[str] | None]:
    """What is in deploy/ knows nothing of the kinds that the user's own rules read."""
    if cause == "not_gathered":
        remedy = (
            "To collect a complete gather, run this where oc is logged in to the cluster. "
            "It saves every pod's environment, and the platform's logs."
        )
        return remedy, ["sh", str(DEPLOY / "collect.sh"), _new_gather(session), *own_kinds]
    if cause == "forbidden" and session.upgrade.version.release < (4, 0):
        return "Run again as a cluster administrator.", None
    grant = f"Your own rules need the permission to list {', '.join(own_kinds)}. Have a cluster administrator grant it."
    if cause == "forbidden" and is_all_own:
        return grant, None
    if cause == "forbidden":
        role = "assess" if playbook.saves_plan else "remediate"
        remedy = (
            "Have a cluster administrator apply the role that comes with this release of the collection. "
            f"The user must be in the group ocp-upgrade-{role}."
        )
        remedy = f"{grant} {remedy}" if own_kinds else remedy
        return remedy, ["oc", "apply", f"--server={session.server}", "-f", str(DEPLOY / f"{role}.yaml")]
    if cause == "logged_out":
        # The option takes one file, and KUBECONFIG a list of them.
        kubeconfig = [] if session.access.is_secret else ["env", f"KUBECONFIG={session.access.kubeconfig}"]
        return "Log in again.", [*kubeconfig, "oc", "login", session.server]
    if cause == "monitoring":
        remedy = (
            f"If only the route cannot be reached, run oc port-forward -n {monitoring_stack.NAMESPACE} "
            f"prometheus-k8s-0 9090 and set {monitoring_stack.URL}=http://127.0.0.1:9090. "
            "To go on without these checks, run:"
        )
        return remedy, None  # The command repeats the run's own, and comes with the next steps.
    if cause == "inspection_forbidden":
        remedy = (
            "Have a cluster administrator apply the role for that, which amounts to root on every node. "
            "The user must be in the group ocp-upgrade-inspect-nodes."
        )
        return remedy, ["oc", "apply", f"--server={session.server}", "-f", str(DEPLOY / "inspect-nodes.yaml")]
    if cause == "inspection_failed":
        return f"Run again once those nodes answer. To go on without an inspection, unset {survey.INSPECT}.", None
    if cause == "not_inspected":
        where = "assess the live cluster with" if session.gathered is not None else "add"
        return f"To run a read-only script on each node, {where} -e {survey.INSPECT}=true.", None
    if cause == "unanswered":
        return "Run again once the API server and the APIs behind it are healthy.", None
    return "Repair or replace what the error names, then run again.", None
