"""Findings that the administrator accepts, for a reason and until a date."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ..base.codec import decode
from ..base.names import Patterns
from ..base.objects import Json

WAIVERS = "remediation_waivers"


@dataclass(frozen=True)
class Waiver:
    rule: str
    object: str
    reason: str
    expiry: str
    owner: str | None
    expired: bool
    """It holds through the whole of its last day, and is judged once so that a run cannot change its mind."""

    @classmethod
    def all_in(cls, options: Json) -> list[Waiver]:
        return [decode(cls, stored) for stored in options.get(WAIVERS, ())]

    @cached_property
    def _pattern(self) -> Patterns:
        return Patterns([self.object], ignore_case=True)

    def covers(self, rule: str, subject: str) -> bool:
        return rule == self.rule and self._pattern.covers(subject)


def waiver_of(waivers: list[Waiver], rule: str, subject: str, risks: Collection[str] = ()) -> Waiver | None:
    """A release is waived as a whole, or by a waiver for each of its risks. Of those, this is the first to end."""
    ordered = sorted(waivers, key=lambda waiver: waiver.expired)
    whole, *each = (
        next((waiver for waiver in ordered if waiver.covers(rule, name)), None)
        for name in (subject, *(f"{subject}/{risk}" for risk in risks))
    )
    by_risk = min(filter(None, each), key=lambda waiver: waiver.expiry) if each and all(each) else None
    return min(filter(None, (whole, by_risk)), key=lambda waiver: waiver.expired, default=None)
