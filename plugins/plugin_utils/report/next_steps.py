"""What the administrator is to do after a run."""

from collections.abc import Callable, Iterator

from ..base.objects import Json, dig
from ..inputs.installer_settings import PLAYBOOK

Step = tuple[str, str | None]
"""What to do, and the command for it."""
CommandFor = Callable[..., str]
"""Takes a playbook and approvals, and as `plan` the path of one."""


def add(cluster: Json, command: CommandFor, playbook: str, plan: str) -> None:
    cluster["next"] = [{"text": text, "command": line} for text, line in _steps(cluster, command, playbook, plan)]
    for finding in cluster["findings"]:
        if entries := [approval["entry"] for approval in finding["approvals"]]:
            finding["command"] = command("remediate", *entries)
        elif _is_planned(finding):
            finding["command"] = command("remediate", plan=plan)


def _is_planned(finding: Json) -> bool:
    return any(change["status"] == "planned" for change in finding["changes"])


def _steps(cluster: Json, command: CommandFor, playbook: str, plan: str) -> Iterator[Step]:
    unrestored = cluster["unrestored"]
    if cluster["errors"] and dig(cluster, "installer", "status") == "succeeded":
        yield "The installer need not run again. Put the error right, then:", command("restore")
    elif cluster["errors"]:
        yield "Put the error right, then run the same command again.", None
        if unrestored:
            yield "To put temporary changes back:", command("restore")
    elif not all(entry["until_upgraded"] for entry in unrestored):
        yield "Put the temporary changes back:", command("restore")
    else:
        if playbook == "restore" and not unrestored:
            yield "No temporary change is left. Before another upgrade:", command("assess")
        elif playbook == PLAYBOOK:
            yield _after_installer(cluster), None
        else:
            yield from _towards_ready(cluster, command, plan)
        if unrestored:
            yield "After the upgrade, put the temporary changes back:", command("restore")


def _towards_ready(cluster: Json, command: CommandFor, plan: str) -> Iterator[Step]:
    pending = [finding for finding in cluster["findings"] if finding["status"] != "fixed"]
    if has_work := any(map(_is_planned, pending)):
        yield "Apply the workarounds (add --check --diff to preview them):", command("remediate", plan=plan)
    # What is not in the way of this upgrade is not pressed on the administrator.
    if approvals := [approval for finding in pending if finding["blocking"] for approval in finding["approvals"]]:
        plain = list(dict.fromkeys(approval["entry"] for approval in approvals if not approval["caution"]))
        how = "this approves the entries that have no caution" if plain else "put its entries here, with commas between"
        yield f"Read what is proposed. If you agree, {how}:", command("remediate", *(plain or ["ENTRY"]))
    elif not has_work and cluster["verdict"] != "ready":
        yield "See to the findings above, then:", command("assess")
    elif not has_work:
        yield "None of the faults that these rules know is in the way of the upgrade.", None


def _after_installer(cluster: Json) -> str:
    status = dig(cluster, "installer", "status")
    if status == "succeeded":
        return f"{'Upgrade' if cluster['verdict'] == 'ready' else 'See to the findings above, then upgrade'} the nodes."
    again = "run the same command without --check" if status == "planned" else "run the same command again"
    return f"See to what is left to you above, then {again}."
