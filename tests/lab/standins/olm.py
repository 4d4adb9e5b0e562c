"""OLM v0, after its catalog operator, its resolver and its CSV state machine. It makes no workloads, roles or CRDs."""

import contextlib
import json
import operator
import re
import threading
import time

from ..api import ApiError
from ..gates import VERSION
from ..loop import Loop
from ..updating.controller import Controller, Delays, as_read, name_of, stamp
from . import crds

GROUP = "operators.coreos.com/v1alpha1"
KINDS = {
    "subscriptions": "Subscription",
    "installplans": "InstallPlan",
    "clusterserviceversions": "ClusterServiceVersion",
}
OPERATOR = "operator-lifecycle-manager"
LIMIT, PROPERTIES = "olm.maxOpenShiftVersion", "operatorframework.io/properties"
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def _numbers(version):
    return tuple(map(int, re.findall(r"\d+", version.partition("-")[0])))


def _value(bundle, kind):
    return next((own["value"] for own in bundle["properties"] if own["type"] == kind), None)


def _covers(skip_range, version):
    bounds = re.findall(r"([<>]=?) ?(\S+)", skip_range)
    return bool(bounds) and all(COMPARISONS[sign](_numbers(version), _numbers(bound)) for sign, bound in bounds)


def _from_the_head(entries):
    by_name = {entry["name"]: entry for entry in entries}
    skipped = {name for entry in entries for name in entry.get("skips", ())}
    (name,) = by_name.keys() - skipped - {entry.get("replaces") for entry in entries}
    while entry := by_name.get(name):
        if name not in skipped:
            yield entry
        name = entry.get("replaces")


class Olm(Controller):
    """For one namespace. `catalogs` has the objects of a file-based catalog, by the minor release that serves it."""

    watches = (*KINDS, "clusterversions")

    def __init__(self, api, namespace, catalogs, clock=time.time):
        super().__init__(api, clock, Delays())
        self.namespace, self.catalogs = namespace, catalogs
        self.failing_plans, self.failing_csvs = {}, {}
        """By CSV: the message with which its InstallPlan fails, or with which it fails itself."""
        self.installed = []
        """Each CSV that a plan has created, in order."""
        self.has_status_subresource = set()
        """The plurals that have one."""
        self.lock = threading.RLock()

    def start(self):
        """Returns the loop, for its owner to stop."""
        return Loop(self._pass, 0.2)

    def _pass(self):
        # As the real one does, it tries again after a conflict.
        with self.lock, self.api.informed(), contextlib.suppress(ApiError):
            self.step()

    def path(self, plural, name=""):
        return f"/apis/{GROUP}/namespaces/{self.namespace}/{plural}/{name}".rstrip("/")

    def all(self, plural):
        return {name_of(item): item for item in self.api.items(self.path(plural))}

    def create(self, plural, name, spec, status, **metadata):
        body = {"apiVersion": GROUP, "kind": KINDS[plural], "metadata": {"name": name, **metadata}, "spec": spec}
        made = self.api.create(self.path(plural), {**body, "status": status})
        self._set_status(plural, made, **status)

    def create_csv(self, name, phase, replaces=None):
        bundle = self._bundle(name)
        spec = {"version": _value(bundle, "olm.package")["version"], **({"replaces": replaces} if replaces else {})}
        kept = [own for own in bundle["properties"] if own["type"] in (LIMIT, "olm.package")]
        status = {"phase": phase, "lastTransitionTime": stamp(self.clock())}
        self.create(
            "clusterserviceversions", name, spec, status, annotations={PROPERTIES: json.dumps({"properties": kept})}
        )

    def sync(self):
        """Each part takes one step, so that every state in between can be seen."""
        self._release = self.api.get(VERSION)["status"]["desired"]["version"]
        csvs, plans = self.all("clusterserviceversions"), self.all("installplans")
        self._report(csvs)
        for csv in csvs.values():
            self._move_csv(csv, csvs)
        for plan in plans.values():
            self._execute(plan, csvs)
        subscriptions = list(self.all("subscriptions").values())
        if not any([self._note_csv(own, csvs) for own in subscriptions]):  # noqa: C419
            self._resolve(subscriptions, csvs, plans)

    def _set_status(self, plural, item, **fields):
        if is_new := any(item.get("status", {}).get(key) != value for key, value in fields.items()):
            path = self.path(plural, name_of(item)) + "/status" * (plural in self.has_status_subresource)
            self.api.patch(path, {"metadata": as_read(item), "status": fields})
        return is_new

    def _bundle(self, name):
        every = (own for catalog in self.catalogs.values() for own in catalog)
        return next(own for own in every if (own["schema"], own["name"]) == ("olm.bundle", name))

    def _successor(self, package, channel, csv):
        """The entry nearest the head that can follow the CSV, whatever its limit. With no CSV, the head."""
        catalog = self.catalogs.get(self._release.rpartition(".")[0], ())
        channels = {
            o["name"]: o["entries"] for o in catalog if (o["schema"], o.get("package")) == ("olm.channel", package)
        }
        defaults = (o["defaultChannel"] for o in catalog if (o["schema"], o.get("name")) == ("olm.package", package))
        if (channel := channel or next(defaults, "")) not in channels:
            raise LookupError(f"no operators found in channel {channel} of package {package}")
        for entry in _from_the_head(channels[channel]):
            if not csv or name_of(csv) in (entry.get("replaces"), *entry.get("skips", ())):
                return entry["name"]
            if entry["name"] != name_of(csv) and _covers(entry.get("skipRange", ""), csv["spec"]["version"]):
                return entry["name"]
        return None

    def _note_csv(self, own, csvs):
        """`installedCSV` says only that the CSV exists."""
        if (current := own["status"]["currentCSV"]) in csvs:
            return self._set_status("subscriptions", own, state="AtLatestKnown", installedCSV=current)
        return self._set_status("subscriptions", own, state="UpgradePending")

    def _resolve(self, subscriptions, csvs, plans):
        # Nothing is resolved while every Subscription has a plan pending, even after a change of channel.
        if all(
            own["status"].get("installPlanRef") and own["status"]["state"] == "UpgradePending" for own in subscriptions
        ):
            return
        try:
            steps = {
                name_of(own): self._successor(
                    own["spec"]["name"], own["spec"].get("channel"), csvs.get(own["status"].get("installedCSV"))
                )
                for own in subscriptions
            }
        except LookupError as error:
            failure = {"type": "ResolutionFailed", "status": "True", "reason": "ConstraintsNotSatisfiable"}
            for own in subscriptions:
                self._set_status("subscriptions", own, conditions=[{**failure, "message": str(error)}])
            return
        moved = [own for own in subscriptions if steps[name_of(own)] not in (None, own["status"]["currentCSV"])]
        if not moved:
            return
        replacing = {
            steps[name_of(own)]: own["status"].get("installedCSV") for own in subscriptions if steps[name_of(own)]
        }
        present = {_value(self._bundle(name), "olm.package")["packageName"] for name in (*csvs, *replacing)}
        for needed in filter(None, [_value(self._bundle(name), "olm.package.required") for name in replacing]):
            if needed["packageName"] not in present:
                replacing[self._successor(needed["packageName"], None, None)] = None
        generation = 1 + max((own["status"].get("installPlanGeneration", 0) for own in subscriptions), default=0)
        generation = max([generation, *(1 + plan["spec"]["generation"] for plan in plans.values())])
        name = f"install-{generation}"
        self._create_plan(name, generation, replacing, subscriptions)
        # Only the Subscriptions that move learn of the new plan. The plans before it stay approvable.
        for own in moved:
            reference = {
                "installPlanRef": {"name": name, "namespace": self.namespace},
                "installPlanGeneration": generation,
            }
            status = {"currentCSV": steps[name_of(own)], "state": "UpgradePending", "conditions": None, **reference}
            self._set_status("subscriptions", self.api.get(self.path("subscriptions", name_of(own))), **status)

    def _create_plan(self, name, generation, replacing, subscriptions):
        is_manual = any(own["spec"].get("installPlanApproval") == "Manual" for own in subscriptions)
        spec = {"clusterServiceVersionNames": list(replacing), "generation": generation, "approved": not is_manual}
        spec["approval"] = "Manual" if is_manual else "Automatic"
        status = {"phase": "RequiresApproval" if is_manual else "Installing", "catalogSources": []}
        owners = [
            {"apiVersion": GROUP, "kind": "Subscription", "name": name_of(own), "uid": own["metadata"]["uid"]}
            for own in subscriptions
        ]
        # The real plan has each CSV's whole manifest in its status.
        notes = {"lab.invalid/replaces": json.dumps(replacing)}
        self.create("installplans", name, spec, status, ownerReferences=owners, annotations=notes)

    def _execute(self, plan, csvs):
        phase = plan["status"]["phase"]
        if phase == "RequiresApproval" and plan["spec"]["approved"]:
            self._set_status("installplans", plan, phase="Installing")
        if phase != "Installing":
            return
        for name, old in json.loads(plan["metadata"]["annotations"]["lab.invalid/replaces"]).items():
            if message := self.failing_plans.get(name):
                failure = {
                    "type": "Installed",
                    "status": "False",
                    "reason": "InstallComponentFailed",
                    "message": message,
                }
                self._set_status("installplans", plan, phase="Failed", conditions=[failure])
                return
            if name not in csvs:
                self.create_csv(name, "Pending", old)
                self.installed.append(name)
        self._set_status("installplans", plan, phase="Complete")

    def _move_csv(self, csv, csvs):
        name, phase, older = name_of(csv), csv["status"]["phase"], csvs.get(csv["spec"].get("replaces"))
        newer = next((other for other in csvs.values() if other["spec"].get("replaces") == name), None)
        message = None
        if phase == "Deleting":
            self.api.delete(self.path("clusterserviceversions", name))
            return
        if phase == "Replacing":
            following = "Deleting" if newer and newer["status"]["phase"] in ("Succeeded", "Replacing") else phase
        elif phase == "Succeeded":
            following = "Replacing" if newer else phase
        elif phase == "Pending":
            following = "Installing" if not older or older["status"]["phase"] == "Replacing" else phase
        else:
            message = self.failing_csvs.get(name)
            following = "Failed" if message else "Succeeded" if phase == "Installing" else "Pending"
        if following != phase:
            moment = stamp(self.clock())
            self._set_status("clusterserviceversions", csv, phase=following, message=message, lastTransitionTime=moment)

    def _report(self, csvs):
        """Every CSV counts, also one that is being replaced."""
        path, running = f"{crds.CLUSTER_OPERATORS}/{OPERATOR}", _numbers(self._release)[:2]
        limits = {
            name: _value(json.loads(csv["metadata"]["annotations"][PROPERTIES]), LIMIT) for name, csv in csvs.items()
        }
        skews = [
            f"- maximum supported OCP version for {self.namespace}/{name} is {limit}"
            for name, limit in limits.items()
            if limit and _numbers(str(limit))[:2] <= running
        ]
        item = self.api.find(path) or crds.replace(self.api, crds.CLUSTER_OPERATORS, OPERATOR, status={})
        status = {**item["status"], "versions": [{"name": "operator", "version": self._release}]}
        for kind in ("Available", "Degraded", "Progressing"):
            self.set_condition(status, kind, kind == "Available")
        said = "\n".join(["ClusterServiceVersions blocking minor version upgrades:", *skews])
        self.set_condition(
            status, "Upgradeable", not skews, *(("IncompatibleOperatorsInstalled", said) if skews else ())
        )
        if status != item["status"]:
            self.api.patch(path, {"status": status})
