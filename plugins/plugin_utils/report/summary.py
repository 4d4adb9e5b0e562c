"""The report as the administrator reads it on the terminal."""

import textwrap
from collections.abc import Callable, Iterator

from ..installer.settings import PLAYBOOK
from ..objects import Json, dig
from ..text import listing, printable

WIDTH = 116
EVIDENCE_LINES = 12
NAMED_RULES = 5
INSTALLER_STATES = {
    "not_started": "Not started.",
    "planned": "Not started, because this is check mode. It would be once the cluster is ready.",
    "running": "Running.",
    "succeeded": "Succeeded, from {from_version}.",
    "failed": "Failed with exit status {exit_code}.",
    "killed": "Killed by signal {signal}.",
}
CHANGE_LABELS = {"applied": "Done", "planned": "Would do", "failed": "Failed", "proposed": "Proposed"}


def render(cluster: Json, command_for: Callable[..., str] | None, playbook: str) -> str:
    """With no `command_for` the run goes on, and there is no next step to tell."""
    heading = f"Cluster {cluster['name']}"
    if cluster["server"]:
        is_there = dig(cluster, "installer", "status") == "succeeded"
        heading += f" ({cluster['server']}), OpenShift {cluster['version']}"
        heading += " after the installer" if is_there else f" to {cluster['target_version']}"
    lines = [printable(f"{heading}: {cluster['verdict'].upper()}")]
    explained = set()
    for alike in _grouped(cluster["findings"]):
        lines += ["", *_findings(alike, explain=alike[0]["rule"] not in explained)]
        explained.add(alike[0]["rule"])
    lines.append("")
    told = {change["description"] for finding in cluster["findings"] for change in finding["changes"]}
    for entry in cluster["restored"]:
        if entry["description"] not in told:
            label = {"applied": "Restored", "planned": "Would do", "failed": "Failed"}[entry["status"]]
            lines += _field(label, f"{entry['rule']} {entry['object']}: {entry['description']}")
    for entry in cluster["unrestored"]:
        lines += _field(
            "Unrestored", f"{entry['rule']} {entry['object']}, since {entry['since']}: {entry['description']}"
        )
    for note in cluster["notes"]:
        lines += _field("Note", note)
    # A playbook ends by failing with its errors, right below.
    for error in () if playbook else cluster["errors"]:
        lines += _field("Error", error)
    if cluster["server"]:
        by_state: dict[str, list[str]] = {}
        for rule, state in cluster["rules"].items():
            by_state.setdefault(state.replace("_", " "), []).append(rule)
        lines += _field("Rules", "; ".join(_told(state, rules) for state, rules in sorted(by_state.items())))
    lines += _installer(cluster)
    return "\n".join([*lines, *(_next(cluster, command_for, playbook) if command_for else ())])


def _told(state: str, rules: list[str]) -> str:
    is_routine = state not in ("found", "unknown") and len(rules) > NAMED_RULES
    return f"{state}: {len(rules) if is_routine else ', '.join(rules)}"


def _installer(cluster: Json) -> list[str]:
    if not (run := cluster["installer"]):
        return []
    told = [INSTALLER_STATES[run["status"]].format(**run)]
    if run["added_arguments"]:
        told.append(f"It was given {' '.join(run['added_arguments'])}, since this run's migration was clean.")
    if run["held_priority"]:
        told += ["The priority of privileged is held for its run.", *(f"{line}." for line in run["exposure"])]
    if run["status"] == "succeeded" and run["from_version"] == cluster["version"]:
        told.append(f"The cluster still gives its version as {cluster['version']}.")
    return _field("Installer", " ".join(told)) + (_field("Log", run["log"]) if run["log"] else [])


def _grouped(findings: list[Json]) -> list[list[Json]]:
    """The same driver on many nodes, or a blind spot that two rules share, is told once."""
    groups: dict[tuple[str, ...], list[Json]] = {}
    for finding in findings:
        groups.setdefault((finding["status"], finding["summary"], finding["remedy"], _effect(finding)), []).append(
            finding
        )
    return list(groups.values())


def _findings(alike: list[Json], explain: bool) -> Iterator[str]:
    first = alike[0]
    rules, objects = (listing(dict.fromkeys(finding[key] for finding in alike), 4) for key in ("rule", "object"))
    effect = f" ({_effect(first)})" if first["status"] == "open" else ""
    yield printable(f"[{first['status']}] {rules}: {objects}{effect}")
    yield from _field("Found", first["summary"])
    if explain:
        yield from _field("Why", f"{first['impact']} See {first['source']}")
    evidence = list(dict.fromkeys(line for finding in alike for line in finding["evidence"]))
    if (hidden := len(evidence) - EVIDENCE_LINES) > 1:
        # The last lines say who is exposed and why a change goes where it does.
        evidence = [*evidence[: EVIDENCE_LINES - 3], f"({hidden} more in report.json)", *evidence[-3:]]
    for index, line in enumerate(evidence):
        yield from _field("" if index else "Evidence", line)
    changes = ((c["status"], c["description"], c["temporary"]) for finding in alike for c in finding["changes"])
    for status, description, temporary in dict.fromkeys(changes):
        yield from _field(CHANGE_LABELS[status], description + (" (temporary)" if temporary else ""))
    for entry, caution in _approvals(alike).items():
        yield from _field("Approve", entry)
        if caution:
            yield from _field("  Caution", caution)
    for finding in alike:
        if finding["manifest"] and finding["status"] == "open":
            yield from _field("Manifest", f"{finding['manifest']['path']}, beside the report")
    if first["remedy"]:
        yield from _field("To do", first["remedy"])


def _effect(finding: Json) -> str:
    if not finding["hop"]:
        return str(finding["effect"].replace("_", " "))
    return f"blocks the update from {finding['hop']}" + ("" if finding["blocking"] else ", and not this one")


def _approvals(findings: list[Json]) -> dict[str, str]:
    return {approval["entry"]: approval["caution"] for finding in findings for approval in finding["approvals"]}


def _field(label: str, text: str) -> list[str]:
    head = f"  {label + ':' if label else '':<12}"
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=head,
        subsequent_indent=" " * 16,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _next(cluster: Json, command_for: Callable[..., str], playbook: str) -> list[str]:
    def command(name: str, *approvals: str) -> str:
        return printable(" " * 14 + command_for(name, *approvals))

    if cluster["errors"] and dig(cluster, "installer", "status") == "succeeded":
        return [*_field("Next", "The installer need not run again. Put the error right, then:"), command("restore")]
    if cluster["errors"]:
        advice = _field("Next", "Put the error right, then run the same command again.")
        return advice + (
            [*_field("", "To put temporary changes back:"), command("restore")] if cluster["unrestored"] else []
        )
    if not all(entry["until_upgraded"] for entry in cluster["unrestored"]):
        return [*_field("Next", "Put the temporary changes back:"), command("restore")]
    then = [*_field("Then", "After the upgrade, put the temporary changes back:"), command("restore")]
    return [*_next_step(cluster, command, playbook), *(then if cluster["unrestored"] else ())]


def _next_step(cluster: Json, command: Callable[..., str], playbook: str) -> list[str]:
    pending = [finding for finding in cluster["findings"] if finding["status"] != "fixed"]
    if playbook == "restore" and not cluster["unrestored"]:
        return [*_field("Next", "No temporary change is left. Before another upgrade:"), command("assess")]
    if playbook == PLAYBOOK:
        return _field("Next", _after_upgrade(cluster))
    steps = []
    if any(change["status"] == "planned" for finding in pending for change in finding["changes"]):
        steps += [*_field("Next", "Apply the workarounds (add --check --diff to preview them):"), command("remediate")]
    # What is not in the way of this upgrade is not pressed on the administrator.
    if approvals := _approvals([finding for finding in pending if finding["blocking"]]):
        plain = [entry for entry, caution in approvals.items() if not caution]
        how = "this approves the entries that have no caution" if plain else "put its entries here, with commas between"
        steps += _field("Or" if steps else "Next", f"Read what is proposed. If you agree, {how}:")
        steps.append(command("remediate", *(plain or ["ENTRY"])))
    if steps:
        return steps
    if cluster["verdict"] != "ready":
        return [*_field("Next", "See to the findings above, then:"), command("assess")]
    return _field("Next", "None of the faults that these rules know is in the way of the upgrade.")


def _after_upgrade(cluster: Json) -> str:
    status = dig(cluster, "installer", "status")
    if status == "succeeded":
        return f"{'Upgrade' if cluster['verdict'] == 'ready' else 'See to the findings above, then upgrade'} the nodes."
    again = "run the same command without --check" if status == "planned" else "run the same command again"
    return f"See to what is left to you above, then {again}."
