"""The cluster-version operator. test_version_operator.py holds it against what the real one wrote."""

import copy
import time

from ..cases import graphs

IN_PROGRESS = "An update is already in progress and the details are in the Progressing condition"
OVERRIDDEN = (
    "Disabling ownership via cluster version overrides prevents upgrades. Please remove overrides before continuing."
)
OPERATORS = ("etcd", "ingress", "machine-config")


def now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def minor(version):
    return int(version.split(".")[1])


def set_condition(status, kind, value, reason="", message=""):
    """None takes the condition out."""
    old = next((found for found in status["conditions"] if found["type"] == kind), {})
    status["conditions"] = [found for found in status["conditions"] if found is not old]
    if value is not None:
        since = old["lastTransitionTime"] if old.get("status") == str(value) else now()
        new = {"type": kind, "status": str(value), "reason": reason, "message": message, "lastTransitionTime": since}
        status["conditions"].append({key: text for key, text in new.items() if text})
    status["conditions"].sort(key=lambda found: found["type"])


def _named(release):
    return f'version="{release["version"]}" image="{release["image"]}"'


class VersionOperator:
    """Each call of `step` is one status write. Like the real one, it goes by a stale copy of the reasons."""

    def __init__(self, edges):
        self.edges = edges
        """Each is two versions, and then the risks that apply."""
        self.unverified = set()
        self.reasons = {}
        """Its copy of the reasons against an update."""

    def installed(self, version):
        release = graphs.offer(version)
        entry = {"version": version, "image": release["image"], "startedTime": "2026-01-01T00:00:00Z"}
        status = {"desired": release, "history": [entry], "conditions": []}
        self._loaded(status, release)
        self._complete(status)
        self.reasons = {}
        return status

    def step(self, item, reasons, behind=(), unavailable=()):
        """The next status. `behind` are the operators that lack the desired version."""
        spec, status = item["spec"], copy.deepcopy(item["status"])
        wanted, is_updating = spec.get("desiredUpdate"), status["history"][0]["state"] == "Partial"
        if is_updating and not wanted and len(behind) == len(OPERATORS):
            self._turn_back(status)
        elif is_updating:
            self._work(status, behind, unavailable)
        elif wanted and wanted.get("image") != status["desired"]["image"]:
            self._judge(status, wanted, reasons)
        else:
            self._loaded(status, status["desired"])
            set_condition(status, "Invalid", None)
        self._offer(status, spec.get("channel"))
        if is_updating:
            self.reasons = {**reasons, "UpdateInProgress": IN_PROGRESS}
        self._show_reasons(status)
        return status

    def recheck(self, reasons):
        self.reasons = dict(reasons)

    def _judge(self, status, wanted, reasons):
        if not wanted.get("image"):
            said = "the cluster version is invalid"
            set_condition(status, "Invalid", True, "InvalidClusterVersion", said.capitalize())
            stopped = f"Stopped at {status['desired']['version']}: {said}"
            set_condition(status, "Progressing", False, "InvalidClusterVersion", stopped)
            return
        accepted = next(found for found in status["conditions"] if found["type"] == "ReleaseAccepted")
        is_minor = minor(wanted["version"]) != minor(status["desired"]["version"])
        against = {key: text for key, text in self.reasons.items() if is_minor or "Overrides" in key}
        if accepted["status"] == "True" and _named(wanted) in accepted["message"]:
            self._begin(status, wanted)
        elif wanted["version"] in self.unverified:
            said = f"Retrieving payload failed {_named(wanted)} failure=The update cannot be verified"
            set_condition(status, "ReleaseAccepted", False, "RetrievePayload", said)
        elif against:
            reason, text = next(iter(against.items()))
            why = f'Precondition "ClusterVersionUpgradeable" failed because of "{reason}": {text}'
            said = f"Preconditions failed for payload loaded {_named(wanted)}: {why}"
            set_condition(status, "ReleaseAccepted", False, "PreconditionChecks", said)
            self.recheck(reasons)
        else:
            self._loaded(status, wanted)

    def _loaded(self, status, release):
        said = f'Payload loaded {_named(release)} architecture="amd64"'
        set_condition(status, "ReleaseAccepted", True, "PayloadLoaded", said)

    def _begin(self, status, release):
        status["desired"] = {**graphs.offer(release["version"]), "image": release["image"]}
        entry = {"version": release["version"], "image": release["image"], "startedTime": now(), "verified": True}
        status["history"].insert(0, {**entry, "state": "Partial", "completionTime": None})
        self._work(status, OPERATORS, ())

    def _work(self, status, behind, unavailable):
        if not behind:
            self._complete(status)
            return
        version, done = status["desired"]["version"], len(OPERATORS) - len(behind)
        if unavailable:
            said = f"Cluster operator {unavailable[0]} is not available"
            set_condition(status, "Failing", True, "ClusterOperatorNotAvailable", said)
            said = f"Unable to apply {version}: the cluster operator {unavailable[0]} is not available"
            set_condition(status, "Progressing", True, "ClusterOperatorNotAvailable", said)
            return
        count = f"{done} of {len(OPERATORS)} done ({100 * done // len(OPERATORS)}% complete)"
        said = f"Working towards {version}: {count}, waiting on {behind[0]}"
        set_condition(status, "Progressing", True, "ClusterOperatorUpdating", said)
        set_condition(status, "Failing", False)

    def _complete(self, status):
        version = status["desired"]["version"]
        status["history"][0] |= {"state": "Completed", "completionTime": now()}
        set_condition(status, "Available", True, message=f"Done applying {version}")
        set_condition(status, "Progressing", False, message=f"Cluster version is {version}")
        set_condition(status, "Failing", False)

    def _turn_back(self, status):
        status["history"][0]["completionTime"] = now()
        status["history"].insert(0, {**status["history"][1], "startedTime": now()})
        status["desired"] = graphs.offer(status["history"][0]["version"])
        self._loaded(status, status["desired"])
        self._complete(status)

    def _offer(self, status, channel):
        present = status["desired"]["version"]
        ends = [(end, risks) for start, end, *risks in self.edges if start == present]
        ends = [(end, risks) for end, risks in ends if channel in graphs.channels_of(end)]
        status["availableUpdates"] = [graphs.offer(end) for end, risks in ends if not risks]
        status["conditionalUpdates"] = [graphs.conditional(end, "False", *risks) for end, risks in ends if risks]
        for update in (update for update in status["conditionalUpdates"] if len(update["risks"]) > 1):
            urls = " ".join(risk["url"] for risk in update["risks"])
            update["conditions"][0] |= {"reason": "MultipleReasons", "message": urls}
        set_condition(status, "RetrievedUpdates", bool(channel), "" if channel else "NoChannel")

    def _show_reasons(self, status):
        reason = "MultipleReasons" if len(self.reasons) > 1 else next(iter(self.reasons), "")
        set_condition(status, "Upgradeable", False if reason else None, reason, " ".join(self.reasons.values()))
        each = {"AdminAckRequired": "AdminAckRequired", "ClusterVersionOverridesSet": "ClusterVersionOverrides"}
        for key, kind in {**each, "UpdateInProgress": "UpgradeInProgress"}.items():
            value = key == "UpdateInProgress" if len(self.reasons) > 1 and key in self.reasons else None
            set_condition(status, f"Upgradeable{kind}", value, key, self.reasons.get(key, ""))
