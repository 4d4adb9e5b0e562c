"""An installed operator declares a last OpenShift release that it works on."""

import json
import re
from collections.abc import Iterator

from ..analysis.rbac import csvs
from ..analysis.rule_bases import Explained
from ..base.objects import Json, annotations_of, dig, key_of
from ..base.versions import TWIN_OF_5_0, Release, Upgrade
from ..model.findings import Finding
from ..model.snapshot import Snapshot

PROPERTY = "olm.maxOpenShiftVersion"


def _limits(csv: Json) -> tuple[str, list[str]] | None:
    """The CSV, and each value that it gives the property."""
    if dig(csv, "status", "reason") == "Copied" or not (
        text := annotations_of(csv).get("operatorframework.io/properties")
    ):
        return None
    try:
        # As a number, 4.10 would be 4.1.
        properties = json.loads(text, parse_float=str)["properties"] or []
        limits = [str(entry.get("value"))[:80] for entry in properties if entry.get("type") == PROPERTY]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        limits = ["unreadable"]
    return (key_of(csv), limits) if limits else None


LIMITED_CSVS = csvs.originals(_limits)


class OlmMaxVersion(Explained):
    id = "olm_max_version"
    source = "https://github.com/operator-framework/operator-lifecycle-manager/blob/master/pkg/controller/operators/openshift/helpers.go"
    effect = "blocks_minor_update"
    impact = "OLM refuses the update out of that release, and says so only once the cluster runs it."
    since = (4, 8)
    resources = (LIMITED_CSVS,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        upgrade = snapshot.upgrade
        for key, limits in snapshot.items(LIMITED_CSVS):
            evidence = [f"{key} has {PROPERTY}: {', '.join(limits)}"]
            remedy = (
                "Update the operator, by its Subscription's channel or a waiting InstallPlan. Never edit the property."
            )
            if not (match := re.fullmatch(r"v?(\d{1,2})\.(\d{1,3})(\.\d+)?", " ".join(limits).strip())):
                yield Finding(key, "OLM cannot read the operator's last release.", evidence, [], remedy)
            elif last := _last_stop(upgrade, (int(match[1]), int(match[2]))):
                summary = "The operator does not support a release on the path."
                yield Finding(key, summary, evidence, [], remedy, hop=upgrade.hop(last))


def _last_stop(upgrade: Upgrade, limit: Release) -> Release | None:
    """The release on the path that OLM will not let the cluster leave."""
    limit = (5, 0) if limit >= TWIN_OF_5_0 and limit[0] == 4 else limit
    return next((release for release in upgrade.path if upgrade.after(release) > limit), None)


RULE = OlmMaxVersion()
