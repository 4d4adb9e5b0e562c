"""The last OpenShift release that an operator declares that it works on."""

import json
import re
from typing import NamedTuple

from ...base.objects import Json, annotations_of, dig, key_of
from ...base.releases import TABLE, twins
from ...base.versions import Release, Upgrade
from ...model.snapshot import Snapshot
from ..permissions import csvs

PROPERTY = "olm.maxOpenShiftVersion"


class LimitedCsv(NamedTuple):
    key: str
    version: str
    limits: list[str]
    """Each value that it gives the property."""


def _limited(csv: Json) -> LimitedCsv | None:
    text = annotations_of(csv).get("operatorframework.io/properties")
    if dig(csv, "status", "reason") == "Copied" or not text:
        return None
    try:
        # As a number, 4.10 would be 4.1.
        limits = limits_in(json.loads(text, parse_float=str)["properties"] or [])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        limits = ["unreadable"]
    return LimitedCsv(key_of(csv), str(dig(csv, "spec", "version", default="")), limits) if limits else None


LIMITED_CSVS = csvs.originals(_limited)


def limits_in(properties: list[Json]) -> list[str]:
    return [str(entry.get("value"))[:80] for entry in properties if entry.get("type") == PROPERTY]


def release_in(limits: list[str]) -> Release | None:
    """None where OLM cannot read it, as with any patch number but 0. It takes 4.23 and 5.0 for one release."""
    if not (match := re.fullmatch(r"v?(\d{1,2})\.(\d{1,3})(\.0(\+[\w.-]+)?)?", " ".join(limits).strip())):
        return None
    limit = int(match[1]), int(match[2])
    # A limit past the end of its major release, such as 4.99, counts as that end.
    is_past_the_end = min(TABLE) < limit < max(TABLE)
    return max(twins(max(known for known in TABLE if known <= limit) if is_past_the_end else limit))


def allows(limits: list[str], release: Release) -> bool:
    return not limits or release <= (release_in(limits) or (0, 0))


def last_stop(upgrade: Upgrade, limits: list[str]) -> Release | None:
    """The release that OLM will not let the cluster leave."""
    return next((release for release in upgrade.outlook if not allows(limits, upgrade.after(release))), None)


def in_the_way(snapshot: Snapshot) -> dict[str, Release]:
    """By CSV: its last stop, where that comes before the target."""
    stops = {csv.key: last_stop(snapshot.upgrade, csv.limits) for csv in snapshot.items(LIMITED_CSVS)}
    return {key: stop for key, stop in stops.items() if stop and not snapshot.upgrade.is_later(stop)}
