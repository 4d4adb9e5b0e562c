"""The bases of the OpenShift 4 rules."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ..base.objects import Json
from ..base.versions import Release, Upgrade
from ..model import approvals, edits
from ..model.findings import Change, Finding
from ..model.reads import Resource
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from . import ownership
from .kinds.cluster_version import cluster_version
from .kinds.common import Editable


class Explained(Rule):
    since: ClassVar[Release] = (4, 1)
    gate: ClassVar[Release | None] = None
    """The release that the cluster cannot leave with this fault. The rule applies where that is on the way."""

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.version.release >= self.since and (not self.gate or upgrade.meets_gate(self.gate))


class Fixable(Explained):
    needs_approval = True
    options = approvals.OPTION

    def __init_subclass__(cls) -> None:
        cls.role = cls.id

    def offer(
        self, snapshot: Snapshot, finding: Finding, changes: list[Change], caution: str = "", by_name: bool = False
    ) -> Finding:
        if (finding.effect or self.effect).startswith("blocks") and (requested := cluster_version(snapshot).requested):
            caution = f"{caution} An update to {requested} has been requested, and starts once nothing blocks it."
        return approvals.offer(snapshot, self.id, finding, changes, caution.strip(), by_name)

    def offer_fields(
        self,
        snapshot: Snapshot,
        finding: Finding,
        description: str,
        resource: Resource[Any],
        item: Editable,
        values: Mapping[edits.Path, Any],
        caution: str = "",
        by_name: bool = False,
    ) -> Finding:
        if item.rewriter:
            return replace(finding, remedy=ownership.at_the_source(item.rewriter, values), left_to_user=True)
        change = edits.set_fields("fix", description, snapshot, resource, item.editable, values)
        return self.offer(snapshot, finding, [change], caution, by_name)
