"""A node's files or kernel arguments differ from its MachineConfigs."""

import re
from collections.abc import Iterator

from ...base.redaction import without_secrets
from ...cluster.inside import survey
from ...cluster.inside.facts import FileState, Inside, Rendered, argument_digest
from ...cluster.node_commands import NodeCommand
from ..toolkit import Snapshot, Upgrade, listing
from ..views import Node
from .judging import Fault, OfInsides

FORCE_FILE, COPIES = "/run/machine-config-daemon-force", "/var/tmp"
PERMISSION_BITS = 0o777
DRIFT_ERROR = re.compile(r"(content|mode) mismatch for file|could not stat file|missing expected kernel arguments")


class NodeDrift(OfInsides):
    id = "node_drift"
    source = "https://github.com/openshift/machine-config-operator/blob/main/docs/MachineConfigDaemon.md"
    effect = "stalls_update"
    impact = "The daemon validates a node before it updates it. If that fails, the node is degraded and its pool stops."
    may_pass = True
    sources = (survey.configurations, survey.metrics, survey.daemon_reports)
    subject = "the nodes' files and kernel arguments"

    def concerns(self, node: Node, upgrade: Upgrade) -> bool:
        """A node that the daemon has marked as degraded is the matter of `pool_degraded`."""
        return "currentConfig" in node.machine_config and not (node.is_updating or node.is_degraded)

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return inside.expected is not None and inside.facts.kernel_arguments is not None

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        facts, expected = inside.facts, inside.expected
        if not expected:
            yield from _reported(inside)
        # With another configuration on its disk, the node has begun an update since it was listed.
        elif facts.config in ("", expected.name) and not facts.is_forced:
            yield from _files(inside, expected)
            yield from _arguments(inside, expected)


def _reported(inside: Inside) -> Iterator[Fault]:
    if inside.facts.reports_drift:
        evidence = [inside.says("reports_drift", "mcd_config_drift is set")]
        if DRIFT_ERROR.search(error := inside.facts.last_error or ""):
            evidence.append(inside.says("last_error", f"the daemon's error is: {error.removesuffix('.')}"))
        summary = "The machine config daemon has seen a file drift, and the node is not marked as degraded."
        yield Fault(summary, evidence, f"To find out whether a file still differs, set {survey.INSPECT}=true.")


def _files(inside: Inside, expected: Rendered) -> Iterator[Fault]:
    found, absent = inside.facts.files or {}, FileState("", 0)
    differing = {
        path: (state, wanted)
        for path, wanted in expected.files.items()
        if _differs(state := found.get(path, wanted), wanted)
        and not (state == absent and path in expected.may_be_absent)
    }
    if not differing:
        return
    evidence = [inside.says("files", f"{path} {_difference(*states)}") for path, states in differing.items()]
    edited = [path for path, (state, wanted) in differing.items() if state.digest != wanted.digest]
    cures = [
        NodeCommand(f"To restore the mode of {path}", _chmod(path, wanted), "no", _chmod(path, state))
        for path, (state, wanted) in differing.items()
        if not edited
    ]
    if kept := [path for path in edited if differing[path][0] != absent]:
        copy = ("cp", "--archive", "--parents", *kept, COPIES)
        cures.append(NodeCommand(f"To keep a copy under {COPIES}", copy, "no", without_undo="changes nothing else"))
    if edited:
        purpose = "To have the daemon rewrite all its files in place of its next validation"
        cures.append(NodeCommand(purpose, ("touch", FORCE_FILE), "at_once"))
    yield Fault(
        f"Files differ from the node's MachineConfigs: {listing(differing, 3)}.",
        evidence,
        "Put each file back as it was. To keep a change, make it in a MachineConfig.",
        effect="stalls_update",
        cures=tuple(cures),
    )


def _differs(state: FileState, wanted: FileState) -> bool:
    """The daemon's own comparison of the higher bits of a mode is not followed here."""
    return state.digest != wanted.digest or (wanted.mode <= PERMISSION_BITS and state.mode != wanted.mode)


def _difference(state: FileState, wanted: FileState) -> str:
    if state.digest == wanted.digest:
        return f"has the mode {state.mode:o} in place of {wanted.mode:o}"
    return {"": "is missing", "other": "is not a regular file"}.get(state.digest, "has other content")


def _chmod(path: str, state: FileState) -> tuple[str, ...]:
    return "chmod", f"{state.mode:04o}", path


def _arguments(inside: Inside, expected: Rendered) -> Iterator[Fault]:
    """The daemon minds only those that are missing."""
    if (present := inside.facts.kernel_arguments) is None:
        return
    if not (
        lost := [word for word in dict.fromkeys(expected.kernel_arguments) if argument_digest(word) not in present]
    ):
        return
    shown = list(map(without_secrets, lost))
    # An argument can hold a password, and no command may show that.
    is_printable = shown == lost
    append, delete = (("rpm-ostree", "kargs", *(f"--{verb}={word}" for word in lost)) for verb in ("append", "delete"))
    how = "" if is_printable else " with rpm-ostree kargs --append, and reboot the node"
    yield Fault(
        f"Kernel arguments of the node's MachineConfigs are missing: {listing(shown, 4)}.",
        [inside.says("kernel_arguments", f"rpm-ostree kargs lacks {listing(shown, 20)}")],
        f"Add the arguments again{how}. To do without one, remove it from its MachineConfig afterwards.",
        effect="stalls_update",
        cures=(NodeCommand("To add the arguments", append, "needed", delete),) * is_printable,
        then_reboot=is_printable,
    )


RULE = NodeDrift()
