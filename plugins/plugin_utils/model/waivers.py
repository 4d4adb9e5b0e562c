"""The `remediation_waivers` variable: findings that the administrator accepts, for a reason and until a date."""

from ..base.names import Patterns
from ..base.objects import Json

WAIVERS = "remediation_waivers"
FIELDS = ("rule", "object", "reason", "expiry")


def matching(waivers: list[Json], rule: str, subject: str) -> list[Json]:
    """Those that still hold come first."""
    found = (w for w in waivers if w["rule"] == rule and Patterns([w["object"]], ignore_case=True).covers(subject))
    return sorted(found, key=lambda waiver: waiver["expired"])


def account(waivers: list[Json], findings: list[Json]) -> list[Json]:
    """What became of each."""
    waived = [finding for finding in findings if finding["status"] == "waived"]

    def status(waiver: Json) -> str:
        is_used = any(matching([waiver], finding["rule"], finding["object"]) for finding in waived)
        return "expired" if waiver["expired"] else "used" if is_used else "unused"

    return [{**{name: waiver[name] for name in (*FIELDS, "owner")}, "status": status(waiver)} for waiver in waivers]
