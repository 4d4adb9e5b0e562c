"""The connection to one cluster, as `connect` established it for the tasks that follow."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ..access.live.client import Access
from ..base.command_lines import Aim
from ..base.objects import Json
from ..base.versions import Upgrade
from ..checks.catalogue import rules_with
from ..model.records import Record
from ..model.rule import Rule

NO_ID = "unknown"
"""For a gather that does not give its cluster's id, so that a command fits no cluster."""


@dataclass(frozen=True)
class Session:
    host: str
    """The inventory host that has the client."""
    access: Access
    server: str
    cluster_id: str
    upgrade: Upgrade
    selected: list[str]
    only: list[str]
    skip: list[str]
    options: Json
    gather: str = ""
    """The directory that is read in place of a server."""
    gathered: str | None = None
    """When that was collected."""
    is_insights: bool = False
    """Whether that is an Insights archive."""

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """The built-in ones, and the user's own for this cluster."""
        return rules_with(self.options)

    @cached_property
    def applicable(self) -> list[str]:
        if self.upgrade.is_past_target:
            return []
        return [rule for rule in self.selected if self.rules[rule].applies(self.upgrade, self.options)]

    def restores(self, record: Record) -> bool:
        """Whether `restore` is to undo it, sooner or later."""
        return record.rule not in self.skip and (record.rule in self.only if self.only else record.temporary)


def aim_of(session: Session) -> Aim:
    """How a printed `oc` command gets to the cluster of the report."""
    access = session.access
    if session.gather:
        return Aim(cluster_id=session.cluster_id or NO_ID)
    if access.origin == "K8S_AUTH" or access.is_secret:
        return Aim(options=[f"--server={access.server}"])
    if not access.kubeconfig:
        return Aim(server=access.server)
    # The option is spelt --config in OpenShift 3, and takes only one file.
    context = [f"--context={access.context_in_use}"] if access.context_in_use else []
    return Aim({"KUBECONFIG": access.kubeconfig}, context)
