"""A namespace is stuck being deleted."""

from collections.abc import Iterator
from datetime import timedelta

from ..toolkit import Explained, Finding, Snapshot, age
from ..views import NAMESPACES

USUAL_DELETION_TIME = timedelta(minutes=10)
DISCOVERY = "NamespaceDeletionDiscoveryFailure"
OBSTACLES = (
    DISCOVERY,
    "NamespaceDeletionGroupVersionParsingFailure",
    "NamespaceDeletionContentFailure",
    "NamespaceFinalizersRemaining",
)


class NamespaceTerminating(Explained):
    id = "namespace_terminating"
    source = "https://github.com/kubernetes/api/blob/master/core/v1/types.go"
    effect = "advice"
    impact = "A stuck namespace is a sign of a broken API or a missing controller, which can also disturb an update."
    resources = (NAMESPACES,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for item in snapshot.items(NAMESPACES):
            name, since = item.name, item.deleted
            obstacles = [kind for kind in OBSTACLES if item.condition(kind).is_true]
            if since and (obstacles or age(since, snapshot.time) > USUAL_DELETION_TIME):
                lines = [line for kind in obstacles for line in item.condition(kind).as_evidence()]
                yield Finding(
                    object=name,
                    summary="The namespace is stuck in Terminating.",
                    evidence=[f"The deletion of the namespace {name} began at {since}.", *lines],
                    remedy=(
                        "Restore the API or the controller that the deletion waits for. "
                        "Do not remove the namespace's finalizers."
                    ),
                    namespaces=(name,),
                    symptom_of=("api_service_unavailable",) if obstacles == [DISCOVERY] else (),
                )


RULE = NamespaceTerminating()
