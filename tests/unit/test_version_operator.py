"""The lab's cluster-version operator, and the collection's reading of it, against what the real operator wrote."""

import re

import pytest
import yaml

from lab import upstream
from lab.cases import graphs
from lab.updating.version_operator import OPERATORS, OVERRIDDEN, VersionOperator
from plugins.plugin_utils.analysis.kinds.cluster_version import view_of

REAL = upstream.DIRECTORY.parent / "inputs" / "cluster-version"
GATE = {"AdminAckRequired": "Read about it."}
WANTED = {"version": "4.20.1", "image": graphs.image("4.20.1")}


class Played:
    def __init__(self, reasons=None):
        self.operator, self.reasons = VersionOperator([("4.20.0", "4.20.1")]), reasons or {}
        status = self.operator.installed("4.20.0")
        self.item = {"metadata": {"name": "version"}, "spec": {"channel": "stable-4.20"}, "status": status}
        self.operator.recheck(self.reasons)
        self.step()

    def step(self, **keywords):
        self.item["status"] = self.operator.step(self.item, self.reasons, **keywords)
        return self

    def recheck(self):
        self.operator.recheck(self.reasons)
        return self.step()

    def request(self, wanted=WANTED, unverified=(), **keywords):
        self.operator.unverified = set(unverified)
        self.item["spec"]["desiredUpdate"] = wanted
        return self.step(**keywords)


SCENES = {
    "01-healthy": Played,
    "02-gate-open": lambda: Played(GATE).request().step().step().recheck(),
    "03-invalid": lambda: Played().request({"version": "4.20.9"}),
    "04-refused-unverified": lambda: Played().request(unverified=["4.20.1"]),
    "05-refused-preconditions": lambda: Played({"ClusterVersionOverridesSet": OVERRIDDEN, **GATE}).request(),
    "06-accepted-not-yet-shown": lambda: Played().request(),
    "07-partial": lambda: Played(GATE).request().step().step(behind=OPERATORS[1:]),
    "08-partial-unavailable": lambda: Played().request().step().step(behind=["ingress"], unavailable=["ingress"]),
    "09-completed": lambda: Played().request().step().step(),
    "10-cleared-after-acceptance": lambda: Played().request().step().request(None, behind=OPERATORS),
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
