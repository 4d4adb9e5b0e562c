"""Findings that the administrator accepts, for a reason and until a date."""

from __future__ import annotations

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
