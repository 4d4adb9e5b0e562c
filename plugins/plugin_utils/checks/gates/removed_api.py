"""Clients still call an API that a coming release removes."""

import re
from collections.abc import Iterator

from ..toolkit import Explained, Finding, Snapshot, count
from .api_callers import COUNTS, last_release, loses_apis


class RemovedApi(Explained):
    id = "removed_api"
    source = "https://github.com/openshift/api/blob/master/apiserver/v1/types_apirequestcount.go"
    effect = "blocks_minor_update"
    lead_time = "weeks"
    impact = "Clients that the update does not replace will fail. Fix them before you acknowledge the release's gate."
    since = (4, 8)
    resources = (COUNTS,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        upgrade = snapshot.upgrade
        if upgrade.is_minor and not snapshot.is_served(COUNTS) and any(map(loses_apis, upgrade.path)):
            summary = "The update removes APIs, and the cluster has no APIRequestCounts to show who calls them."
            yield Finding(
                object="cluster",
                summary=summary,
                remedy="Check the kube-apiserver operator, which provides the APIRequestCounts.",
                status="unknown",
            )
        for usage in snapshot.items(COUNTS):
            if not (last := last_release(snapshot, usage)):
                continue
            api = usage.api
            callers = usage.calls_by_caller or usage.platform_calls
            evidence = [f"{caller} made {count(calls, 'request')} to {api}." for caller, calls in callers.items()]
            if usage.unnamed_calls:
                evidence.append(
                    f"Callers that the API server does not name made {count(usage.unnamed_calls, 'request')} to {api}."
                )
            if usage.calls_by_caller:
                remedy = (
                    "Move each caller to the newer API. The counts cover the last 24 hours, so a fixed caller stays "
                    "listed for a day, and a weekly job may be missing."
                )
                homes = tuple(re.findall(r"^system:serviceaccount:([a-z0-9-]+):", "\n".join(callers), re.M))
                yield Finding(
                    object=api,
                    summary="Clients still call this API, which a coming release removes.",
                    evidence=evidence,
                    changes=[],
                    remedy=remedy,
                    gate=last,
                    namespaces=homes,
                )
            elif last not in upgrade.path:
                continue  # By then the counts will be others.
            elif usage.unnamed_calls and upgrade.is_minor:  # The update itself replaces the platform's own callers.
                remedy = "Raise spec.numberOfUsersToReport of this APIRequestCount, to at most 100, and wait a day."
                yield Finding(
                    object=api,
                    summary="Unknown clients call this API, which a coming release removes.",
                    evidence=evidence,
                    changes=[],
                    remedy=remedy,
                    status="unknown",
                    gate=last,
                )


RULE = RemovedApi()
