"""An installed operator declares a last OpenShift release that it works on."""

import json
import re
from collections.abc import Iterator

from ..analysis.kinds.operators import OPERATORS
from ..analysis.rbac import csvs
from ..analysis.rule_bases import Explained
from ..base.objects import Json, annotations_of, dig, key_of
from ..base.versions import TWIN_OF_5_0, Release, Upgrade, release_name
from ..model.findings import Finding
from ..model.reads import Reads, Resource
from ..model.snapshot import Snapshot

PROPERTY = "olm.maxOpenShiftVersion"
FIRST_WITH_OLM_V1 = (4, 18)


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


def _installed(extension: Json) -> tuple[str, str] | None:
    """The ClusterExtension, and its bundle."""
    bundle = dig(extension, "status", "install", "bundle", "name")
    return (key_of(extension), str(bundle)) if bundle else None


EXTENSIONS = Resource(
    "clusterextensions", ("/apis/olm.operatorframework.io/v1/clusterextensions",), optional=True, keep=_installed
)


class OlmMaxVersion(Explained):
    id = "olm_max_version"
    source = "https://github.com/operator-framework/operator-lifecycle-manager/blob/master/pkg/controller/operators/openshift/helpers.go"
    effect = "blocks_minor_update"
    lead_time = "days"
    impact = "OLM refuses the update out of that release, and says so only once the cluster runs it."
    since = (4, 8)
    resources = (LIMITED_CSVS, OPERATORS, EXTENSIONS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield LIMITED_CSVS
        if _has_later_hops(snapshot.upgrade):
            yield OPERATORS
        if _may_have_hidden_limits(snapshot):
            yield EXTENSIONS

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
                summary = f"The operator does not support {release_name(upgrade.after(last))}."
                yield Finding(key, summary, evidence, [], remedy, gate=last)
        for name, bundle in snapshot.items(EXTENSIONS) if _may_have_hidden_limits(snapshot) else ():
            summary = "The ClusterExtension may not support a later release on the path."
            evidence = [f"{name} has the bundle {bundle}. OLM v1 keeps its limit in a Secret, which is not read."]
            remedy = f"Look up {PROPERTY} of {bundle} in its catalog. If it allows {upgrade.target}, add a waiver."
            yield Finding(
                name, summary, evidence, [], remedy, "unknown", hop=upgrade.hop(upgrade.path[1]), waivable=True
            )


def _has_later_hops(upgrade: Upgrade) -> bool:
    return upgrade.version.release >= FIRST_WITH_OLM_V1 and len(upgrade.path) > 1


def _may_have_hidden_limits(snapshot: Snapshot) -> bool:
    """OLM v1 has the ClusterOperator `olm`, which speaks only for the next hop."""
    return _has_later_hops(snapshot.upgrade) and any(operator.name == "olm" for operator in snapshot.items(OPERATORS))


def _last_stop(upgrade: Upgrade, limit: Release) -> Release | None:
    """The release that OLM will not let the cluster leave."""
    limit = (5, 0) if limit >= TWIN_OF_5_0 and limit[0] == 4 else limit
    return next((release for release in upgrade.outlook if upgrade.after(release) > limit), None)


RULE = OlmMaxVersion()
