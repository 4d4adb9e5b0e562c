"""The base of the rules for a fault that only an update into certain patches meets."""

from dataclasses import replace

from ..base.objects import Json
from ..base.patch_ranges import exposure, in_words
from ..base.versions import Upgrade
from ..model.findings import Finding
from .rule_bases import Explained


class OfTarget(Explained):
    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        """A cluster that already runs one of those patches, or a later one, has passed the fault."""
        (patches,) = self.targets
        is_before = (upgrade.version.release, upgrade.version.patch or 0) < (patches.release, patches.first)
        return is_before and super().applies(upgrade, options)

    def by_exposure(self, finding: Finding, upgrade: Upgrade) -> Finding:
        evidence = [*finding.evidence, *in_words(self.targets, upgrade)]
        is_certain = exposure(self.targets, upgrade) == "certain"
        return replace(finding, evidence=evidence, effect=None if is_certain else "advice")
