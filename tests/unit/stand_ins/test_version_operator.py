"""The lab's cluster-version operator, and the collection's reading of it, against what the real operator wrote."""

import re

import pytest
import yaml

from lab import gates, upstream
from lab.rollout import layout
from lab.standins import crds
from lab.updating.cluster_operators import SETTINGS
from lab.updating.controller import condition_of
from lab.updating.memory import InMemory
from plugins.plugin_utils.cluster.kinds.cluster_version import view_of

REAL = upstream.DIRECTORY.parent / "inputs" / "cluster-version"
START, PATCH, MINOR = "4.20.0", "4.20.1", "4.21.0"
GATE = "ack-4.20-example-in-4.21"


class Played(InMemory):
    def __init__(self, start=START, ends=(PATCH, MINOR), has_gate=False):
        shape = layout.Layout([layout.Node("master-1", "master")], [], [layout.Pool("master")])
        super().__init__(shape, [(start, end) for end in ends], start, "stable-4.21")
        if has_gate:
            self.components.open_gate(GATE)
            self.wait(30)

    @property
    def item(self):
        return self.api.get(gates.VERSION)

    @property
    def history(self):
        return [(entry["version"], entry["state"]) for entry in self.item["status"]["history"]]

    @property
    def accepted(self):
        return condition_of(self.item["status"], "ReleaseAccepted")

    def operator(self, name, kind):
        return condition_of(self.api.get(f"{crds.CLUSTER_OPERATORS}/{name}")["status"], kind)

    def asked(self, version, seconds):
        self.request(version)
        return self.wait(seconds)

    def after(self, action):
        action(self)
        return self


def overridden(played):
    gates.overrides(played.api)
    played.wait(130)


def invalid(played):
    played.api.patch(gates.VERSION, {"spec": {"desiredUpdate": {"version": "4.20.9"}}})
    played.wait(1)


def just_completed(played):
    played.request(PATCH)
    played.until(lambda: played.history[0] == (PATCH, "Completed"))


SCENES = {
    "01-healthy": Played,
    "02-gate-open": lambda: Played(has_gate=True).asked(PATCH, 3600),
    "03-invalid": lambda: Played().after(invalid),
    "04-refused-unverified": lambda: Played().after(lambda it: it.versions.unverified.add(PATCH)).asked(PATCH, 1),
    "05-refused-preconditions": lambda: Played(has_gate=True).after(overridden).asked(PATCH, 30),
    "06-accepted-not-yet-shown": lambda: Played().asked(PATCH, 25),
    "07-partial": lambda: Played(has_gate=True).asked(PATCH, 200),
    "08-partial-unavailable": lambda: (
        Played().after(lambda it: it.components.unavailable.add("ingress")).asked(PATCH, 600)
    ),
    "09-completed": lambda: Played().after(just_completed),
    "10-cleared-after-acceptance": lambda: Played().asked(PATCH, 25).asked(None, 60),
}
ANSWERS = {"03": "refused", "04": "refused", "05": "refused", "06": "accepted", "07": "updating", "08": "updating"}


def answer(item):
    version = view_of(item)
    signs = {"refused": version.refusal, "accepted": version.has_accepted, "updating": version.is_updating}
    return [name for name, holds in signs.items() if holds]


def gist(item):
    """All that a client goes by, with the names and numbers taken out of the messages."""
    status = item["status"]
    conditions = {found["type"]: found for found in status["conditions"]}
    wording = [
        re.sub(r'"[^"]*"|[\d.]+| architecture="\w+"', "", conditions[kind].get("message", ""))[:50]
        for kind in ("ReleaseAccepted", "Progressing", "Available", "Failing")
    ]
    states = {
        kind: (found["status"], found.get("reason")) for kind, found in conditions.items() if "Upgradeable" not in kind
    }
    wanted = item["spec"].get("desiredUpdate") or {}
    return states, wording, status["history"][0]["state"], wanted.get("image") == status["desired"]["image"]


@pytest.mark.parametrize("name", SCENES)
def test_the_collection_reads_the_stand_in_s_answer(name):
    assert answer(SCENES[name]().item) == ([ANSWERS[name[:2]]] if name[:2] in ANSWERS else [])


@upstream.needed
@pytest.mark.parametrize("name", SCENES)
def test_the_stand_in_writes_what_the_real_operator_wrote(name):
    real, played = yaml.safe_load((REAL / f"{name}.yaml").read_text()), SCENES[name]().item
    assert (gist(played), answer(played)) == (gist(real), answer(real))
    if name[:2] in ("01", "02", "05", "07", "09"):
        upgradeable = [
            [(c["status"], c["reason"]) for c in item["status"]["conditions"] if c["type"] == "Upgradeable"]
            for item in (played, real)
        ]
        assert upgradeable[0] == upgradeable[1]


def test_nothing_is_written_during_a_download():
    played = Played()
    before = played.item["status"]
    assert played.asked(PATCH, 19).item["status"] == before


def test_a_refused_request_starts_by_itself_once_its_cause_has_gone():
    played = Played(has_gate=True).asked(MINOR, 3600)
    assert (played.accepted["reason"], played.history) == ("PreconditionChecks", [(START, "Completed")])
    assert played.item["status"]["observedGeneration"] < played.item["metadata"]["generation"]
    played.api.patch(gates.ACKS, {"data": {GATE: "true"}})
    assert played.until(lambda: played.accepted["status"] == "True") <= 15


def test_the_preconditions_miss_a_fresh_reason():
    played = Played()
    gates.overrides(played.api)
    assert played.asked(PATCH, 40).history[0] == (PATCH, "Partial")


def test_a_minor_request_waits_for_the_update_in_progress_and_then_starts():
    played = Played().asked(PATCH, 60).asked(MINOR, 60)
    assert ("UpdateInProgress" in played.accepted["message"], played.history[0]) == (True, (PATCH, "Partial"))
    assert played.wait(3600).history[:2] == [(MINOR, "Completed"), (PATCH, "Completed")]


@pytest.mark.parametrize(
    ("handover", "history"),
    [(0, [(PATCH, "Completed"), (START, "Completed")]), (2, [(START, "Completed"), (PATCH, "Partial")])],
)
def test_a_try_that_is_running_outlasts_the_withdrawal(handover, history):
    played = Played()
    played.delays.fetch, played.delays.handover, played.versions.failing_pulls[PATCH] = 120, handover, 1
    assert played.asked(PATCH, 180).accepted["reason"] == "RetrievePayload"
    assert (played.asked(None, 59).accepted["reason"], len(played.history)) == ("RetrievePayload", 1)
    assert played.wait(3600).history[:2] == history


@pytest.mark.parametrize(
    ("failures", "reasons"),
    [
        (0, ["ControllerStarted", "UpgradeBackupInProgress"]),
        (1, ["ControllerStarted", "UpgradeBackupInProgress", "UpgradeBackupFailed"]),
    ],
)
def test_up_to_4_14_a_refusal_asks_for_the_etcd_backup(failures, reasons):
    played = Played("4.14.50", ["4.15.50"])
    played.components.failing_backups = failures
    played.request("4.15.50")
    said = "".join(played.accepted["message"] for _ in played.moments(3600))
    assert list(dict.fromkeys(re.findall(r'"EtcdRecentBackup" failed because of "(\w+)"', said))) == reasons
    assert played.history[0] == ("4.15.50", "Completed")


def test_the_etcd_operator_follows_its_backup_only_while_the_refusal_stands():
    played = Played("4.14.50", ["4.15.50"]).asked("4.15.50", 25).asked(None, 3600)
    assert played.operator("etcd", "RecentBackup")["reason"] == "UpgradeBackupInProgress"


@pytest.mark.parametrize(("start", "end"), [("4.14.50", "4.14.51"), ("4.15.50", "4.16.50")])
def test_no_other_update_needs_that_backup(start, end):
    assert Played(start, [end]).asked(end, 21).accepted["reason"] == "PayloadLoaded"


def test_a_changed_setting_makes_a_control_plane_operator_progress_for_a_while():
    played = Played()
    played.api.create(
        SETTINGS["kube-apiserver"].removesuffix("/cluster"), {"metadata": {"name": "cluster"}, "spec": {}}
    )
    seen = [played.wait(seconds).operator("kube-apiserver", "Progressing")["status"] for seconds in (1, 10, 300)]
    assert seen == ["False", "True", "False"]
