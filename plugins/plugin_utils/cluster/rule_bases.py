"""The bases of the OpenShift 4 rules."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal

from ..base.objects import Json
from ..base.patch_ranges import Patches, exposure
from ..base.versions import Release, Upgrade
from ..model import approvals, edits
from ..model.findings import Change, Finding
from ..model.reads import Reads, Resource
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from . import managed, ownership, pending_request
from .kinds.cluster_version import VERSION
from .kinds.common import Editable


class Explained(Rule):
    since: ClassVar[Release] = (4, 1)
    until: ClassVar[Release | None] = None
    """With `since`: the cluster's own releases on which the rule runs."""
    product: ClassVar[Literal["okd", "openshift", ""]] = ""
    targets: ClassVar[tuple[Patches, ...]] = ()
    """For a fault of some releases only. The rule runs where the update may lead to one of them."""

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        release = upgrade.version.release
        return (
            self.since <= release <= (self.until or release)
            and (not self.gate or upgrade.start <= self.gate)
            and self.product in ("", "okd" if upgrade.is_okd else "openshift")
            and (not self.targets or bool(exposure(self.targets, upgrade)))
        )

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return super().cannot_block(upgrade) or exposure(self.targets, upgrade) == "possible"


OFFER_READS: tuple[Resource[Any], ...] = (VERSION, managed.GUARD)
"""What every offer is weighed against. A fix is still offered where these cannot be read."""


def _with_offer_reads(own_reads: Callable[[Any, Snapshot], Reads]) -> Callable[[Any, Snapshot], Reads]:
    def reads(rule: Rule, snapshot: Snapshot) -> Reads:
        yield from OFFER_READS
        yield from own_reads(rule, snapshot)

    return reads


class Fixable(Explained):
    needs_approval = True
    options = approvals.OPTION

    def __init_subclass__(cls) -> None:
        cls.role = cls.role or cls.id
        cls.resources = tuple(dict.fromkeys((*cls.resources, *OFFER_READS)))
        cls.reads = _with_offer_reads(cls.reads)  # type: ignore[method-assign, assignment]

    def offer(
        self, snapshot: Snapshot, finding: Finding, changes: list[Change], caution: str = "", by_name: bool = False
    ) -> Finding:
        if remedy := managed.left_to_provider(snapshot, changes):
            return replace(finding, remedy=remedy, left_to_user=True)
        # A broad approval must not reboot nodes for a hop that lies beyond the target.
        by_name |= self.rollout == "reboot" and bool(self.gate and snapshot.upgrade.is_later(self.gate))
        cautions = (caution, managed.caution(snapshot, changes))
        offered = approvals.offer(snapshot, self.id, finding, changes, " ".join(filter(None, cautions)), by_name)
        return pending_request.weighed(snapshot, offered)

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
