"""Updating an operator through OLM. Each change first looks how far it has got, so a second run carries on."""

from __future__ import annotations

from ...access.api import object_path
from ...base.conditions import condition_of
from ...base.errors import ApiError, ConflictError, RemediationError
from ...base.objects import Json, dig, key_of, name_of, namespace_of
from ...base.text import first_line, listing
from ...checks.operators.operator_updates import TIMEOUT
from ...checks.operators.subscriptions import CHANNEL, Subscription, csvs_in, subscription_of
from ...model.approvals import APPROVE, entry
from ...model.details import OnObject, SwitchChannel, UpdateOperator
from ..handler import Surroundings
from ..lease import Lease
from ..object_handler import D, ObjectHandler, Write, uid_of

RULE = "olm_max_version"
TROUBLES = (
    "ResolutionFailed",
    "BundleUnpackFailed",
    "BundleUnpacking",
    "InstallPlanMissing",
    "CatalogSourcesUnhealthy",
)
RENDER_AGAIN = "Render the catalog that the cluster uses again, and give it in remediation_catalogs"


def _name(key: str) -> str:
    return key.partition("/")[2]


class _OnSubscription(ObjectHandler[D]):
    def as_planned(self, item: Json | None, uid: str) -> Subscription:
        if item is None:
            self.require_served()
        if item is None or uid_of(item) != uid:
            raise ConflictError(f"the Subscription {self.name} was deleted after it was read")
        return subscription_of(item)

    def of_the_namespace(self) -> list[Subscription]:
        return list(map(subscription_of, self.api.items(self.collection)))


class Switching(_OnSubscription[SwitchChannel], of=SwitchChannel):
    def make(self) -> None:
        self.converge(self._write)

    def _write(self, item: Json | None) -> Write:
        own, wanted = self.as_planned(item, self.details.uid), self.details
        if own.channel == wanted.after:
            return None
        if own.channel != wanted.before:
            raise ConflictError(f"someone else has changed the channel to {own.channel or 'the default'}")
        if (latest := _name(own.wanted)) != wanted.installed:
            raise ConflictError(
                f"the present channel leads on to {latest}, where the catalog file ends at {wanted.installed}, so the "
                f"channel was left as it is. {RENDER_AGAIN}"
            )
        if not any(other.is_manual for other in self.of_the_namespace()):
            raise ConflictError(
                "someone has set the Subscription to automatic approval, under which OLM would run on to the head of "
                "the new channel"
            )
        return self.patching(item or {}, {CHANNEL: {"value": wanted.after}})


class Updating(_OnSubscription[UpdateOperator], of=UpdateOperator):
    def make(self) -> None:
        if obstacle := self.wait(self._obstacle, self.details.patience):
            raise RemediationError(
                f"it was not done after {self.details.patience} s. {obstacle} Run this again to carry on, or give "
                f"{TIMEOUT} more seconds"
            )

    def _obstacle(self) -> str:
        try:
            return self._advance()
        except ApiError as error:
            if not error.transient:
                raise
            return f"The API server is not answering: {str(error).rstrip('.')}."

    def _advance(self) -> str:
        """What is still in the way. It approves the InstallPlan once that is there."""
        step, own = self.details, self.as_planned(self.read(), self.details.uid)
        if (own.package, own.catalog) != (step.package, step.catalog):
            raise ConflictError(f"someone has changed the Subscription to {own.package} of the catalog {own.catalog}")
        installed, wanted = _name(own.installed), _name(own.wanted)
        old = self._csv(step.installed)
        if installed != step.installed:
            # It can be further on, through an InstallPlan that it shared with another approved operator.
            return self._unsettled(installed) or (f"OLM has yet to remove the CSV {step.installed}." if old else "")
        if wanted not in (step.installed, step.csv):
            raise ConflictError(
                f"OLM offers {wanted} in place of {step.csv}, so its InstallPlan was not approved. {RENDER_AGAIN}"
            )
        neighbours = self.of_the_namespace()
        if wanted == step.installed or not (plan := self._current_plan(neighbours)):
            said = (line for kind in TROUBLES if (c := own.condition(kind)).is_true for line in c.as_evidence())
            return " ".join([f"OLM has yet to make an InstallPlan for {step.csv}.", *map(first_line, said)])
        return self._follow(plan, neighbours)

    def _current_plan(self, neighbours: list[Subscription]) -> Json | None:
        """A superseded plan can still be approved. OLM notes a new one only on the Subscriptions that it moves on."""
        names = sorted({_name(other.plan) for other in neighbours} - {""})
        plans = filter(None, (self.api.find(object_path(self._beside("installplans"), name)) for name in names))
        return max(
            (plan for plan in plans if self.details.csv in csvs_in(plan)),
            key=lambda plan: (bool(dig(plan, "spec", "approved")), dig(plan, "spec", "generation", default=0)),
            default=None,
        )

    def _follow(self, plan: Json, neighbours: list[Subscription]) -> str:
        step = self.details
        why = first_line(condition_of(plan, "Installed").message or str(dig(plan, "status", "message", default="")))
        if dig(plan, "status", "phase") == "Failed":
            raise RemediationError(
                f"the InstallPlan {key_of(plan)} has failed, and OLM does not try it again: {why.rstrip('.')}. "
                "What it had already applied stays. The rule olm_stuck says how to go on"
            )
        if not dig(plan, "spec", "approved"):
            # OLM does not replace a CSV that has not succeeded.
            if obstacle := self._unsettled(step.installed):
                return obstacle
            self._require_consent(plan, neighbours)
            _Approving(plan, self._beside("installplans"), self.surroundings, self.lease).make()
        return f"The InstallPlan {key_of(plan)} is installing {step.csv}. {why}".strip()

    def _require_consent(self, plan: Json, neighbours: list[Subscription]) -> None:
        """A plan has every pending update of its namespace, and whatever new operators those depend on."""
        owners = {_name(other.wanted): other.name for other in neighbours}
        others = {csv: owners.get(csv, csv) for csv in csvs_in(plan) if csv != self.details.csv}
        if refused := [csv for csv, name in others.items() if name not in self.details.approved and not self._csv(csv)]:
            entries = ",".join(entry(RULE, f"{namespace_of(plan)}/{others[csv]}") for csv in refused)
            raise RemediationError(
                f"the InstallPlan {key_of(plan)} would also install {listing(refused)}, which you have not approved. "
                f"OLM installs all of a plan or none, so it still waits. To accept it, add {entries} to {APPROVE}"
            )

    def _unsettled(self, name: str) -> str:
        """A CSV that has failed can still recover, as when its image is pulled at last."""
        if not (csv := self._csv(name)):
            return f"The CSV {name} does not exist."
        phase, message = (str(dig(csv, "status", key, default="")) for key in ("phase", "message"))
        if phase != "Succeeded":
            return f"The CSV {name} is {phase or 'new'}: {first_line(message)}".rstrip(".: ") + "."
        replaced = str(dig(csv, "spec", "replaces", default=""))
        return f"OLM has yet to remove the CSV {replaced}." if replaced != name and self._csv(replaced) else ""

    def _beside(self, plural: str) -> str:
        return f"{self.collection.rpartition('/')[0]}/{plural}"

    def _csv(self, name: str) -> Json | None:
        return self.api.find(object_path(self._beside("clusterserviceversions"), name)) if name else None


class _Approving(ObjectHandler[OnObject]):
    def __init__(self, checked: Json, collection: str, surroundings: Surroundings, lease: Lease) -> None:
        super().__init__(OnObject([collection], name_of(checked)), surroundings, lease)
        self.checked = checked

    def make(self) -> None:
        try:
            self.converge(self._write)
        except ApiError as error:
            if not error.transient:
                raise
            # It has been tried several times. Only reads are worth the whole of a step's time.
            raise RemediationError(f"the InstallPlan {self.name} could not be approved: {error}") from None

    def _write(self, plan: Json | None) -> Write:
        if plan is None or (uid_of(plan), csvs_in(plan)) != (uid_of(self.checked), csvs_in(self.checked)):
            raise ConflictError(f"the InstallPlan {self.name} was changed or deleted after it was read")
        return self.patching(plan, {("spec", "approved"): {"value": True}})
