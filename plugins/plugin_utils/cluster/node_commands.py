"""Commands for an administrator to run on a node. The collection prints them, and never runs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..model.findings import Command
from .kinds.nodes import Node

Reboot = Literal["no", "needed", "at_once"]
"""`needed` is for a change that takes effect only at the node's next boot."""
REBOOTS: dict[Reboot, str] = {
    "no": "needs no reboot",
    "needed": "takes effect at the next reboot",
    "at_once": "reboots the node",
}


@dataclass(frozen=True)
class NodeCommand:
    """A change to a node, made as root."""

    purpose: str
    """Such as `To remove the packages`."""
    arguments: Sequence[str]
    reboot: Reboot
    undo: Sequence[str] = ()
    """The arguments that take the change back."""
    without_undo: str = "cannot be undone"
    """Where no command does. It follows `which needs no reboot and`."""

    def on(self, node: str) -> list[Command]:
        """Through a debug pod, so the node's kubelet has to work."""
        return [Command(f"{words}, run", _in_debug_pod(node, arguments)) for words, arguments in self._lines()]

    def at_console(self) -> list[Command]:
        """For a node that the cluster cannot reach."""
        return [
            Command(f"{words}, run this as root at the machine's console", list(arguments))
            for words, arguments in self._lines()
        ]

    def _lines(self) -> list[tuple[str, Sequence[str]]]:
        words = f"{self.purpose}, which {REBOOTS[self.reboot]}"
        if not self.undo:
            return [(f"{words} and {self.without_undo}", self.arguments)]
        return [(words, self.arguments), ("Only if you want to undo the change", self.undo)]


def look(purpose: str, node: str, *arguments: str) -> Command:
    """A command that changes nothing, as in `look("To see the deployments", node, "rpm-ostree", "status")`."""
    return Command(f"{purpose}, run", _in_debug_pod(node, arguments))


def reboot(node: Node) -> list[Command]:
    """With the drain that the machine config operator would make. A node that was cordoned stays so."""
    restart = _in_debug_pod(node.name, ("systemctl", "reboot"))
    if node.is_never_drained:
        return [Command("To reboot the node, which stops the cluster meanwhile, run", restart)]
    drain = ("--ignore-daemonsets", "--delete-emptydir-data")
    return [
        Command.oc("To drain the node, which deletes its pods' emptyDir data, run", "adm drain", node.name, *drain),
        Command("To reboot the node, run", restart),
        *([] if node.is_cordoned else [Command.oc("Once the node is ready again, run", "adm uncordon", node.name)]),
    ]


def _in_debug_pod(node: str, arguments: Sequence[str]) -> list[str]:
    # The user's current project may not allow a privileged pod, and `default` always does.
    return ["oc", "debug", f"node/{node}", "--to-namespace=default", "--", "chroot", "/host", *arguments]
