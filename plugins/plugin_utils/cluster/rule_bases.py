"""The bases of the OpenShift 4 rules."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

from ..base.objects import Json
from ..base.patch_ranges import Patches, exposure
from ..base.versions import Release, Upgrade
from ..model import approvals, edits
from ..model.findings import Change, Finding
from ..model.reads import Reads, Resource
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from . import offers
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


class WithFix(Rule):
    """It returns each finding that has changes through `offer`."""

    @property
    def all_resources(self) -> tuple[Resource[Any], ...]:
        return tuple(dict.fromkeys((*self.resources, *offers.READS)))

    def all_reads(self, snapshot: Snapshot) -> Reads:
        if snapshot.upgrade.version.release >= (4, 0):
            yield from offers.READS
        yield from self.reads(snapshot)

    def offer(
        self,
        snapshot: Snapshot,
        finding: Finding,
        changes: Sequence[Change] = (),
        caution: str = "",
        by_name: bool = False,
    ) -> Finding:
        """`changes` wait for the approval of the finding's object, which with `by_name` no glob gives.

        A rule that has its own terms of consent puts its changes in the finding beforehand.
        """
        # A broad approval must not reboot nodes for a hop that lies beyond the target.
        by_name |= self.rollout == "reboot" and bool(self.gate and snapshot.upgrade.is_later(self.gate))
        return offers.offer(snapshot, self.id, finding, changes, caution, by_name)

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
        """The usual case, which is one lasting change to some fields."""
        change = edits.set_fields("fix", description, snapshot, resource, item.editable, values)
        return self.offer(snapshot, finding, [change], caution, by_name)


class Fixable(WithFix, Explained):
    """A rule of OpenShift 4, all of whose changes need approval."""

    needs_approval = True
    options = approvals.OPTION
