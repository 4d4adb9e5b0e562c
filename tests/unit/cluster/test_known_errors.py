"""The table of known errors, and what is said of an error that is not in it."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from plugins.plugin_utils.cluster.diagnosis import known_errors
from plugins.plugin_utils.cluster.diagnosis.known_errors import KnownError, Step, concluded
from plugins.plugin_utils.cluster.diagnosis.trace import Scene, Trace

NODE = SimpleNamespace(name="n1", is_never_drained=False, is_cordoned=False)
INQUIRY = SimpleNamespace(node=lambda _: NODE, snapshot=SimpleNamespace(time="2026-01-15T12:00:00Z"))
POD = SimpleNamespace(name="dns-1", namespace="openshift-dns", node="n1", workload=("Deployment", "dns"))


def scene_of(error):
    if error.about == "node":
        return Scene(error.example, node="n1")
    return Scene(error.example, pod=POD, operator="etcd", container="main")


@pytest.mark.parametrize("error", known_errors.table(), ids=lambda error: error.example[:50])
def test_each_example_leads_to_its_own_cure_with_all_its_commands(error):
    scene = scene_of(error)
    own = error.trace(INQUIRY, scene)
    found = Trace().explained_by([*known_errors.certain(INQUIRY, scene), *known_errors.vague(INQUIRY, scene)])
    assert found.remedy == own.remedy
    assert own.decisive in error.example.split("\n")
    for step in error.steps:
        assert replace(error, steps=[step]).trace(INQUIRY, scene).commands
    assert not re.match(r"(?i)read the|fix the problem", own.remedy)


def packages(text, **scene):
    step = Step(to="To remove them", change="rpm-ostree uninstall $names...", reboot="needed")
    error = KnownError(match="not found: (?P<names>.*)", about="node", example="", cure="Remove $names.", steps=[step])
    return error.trace(INQUIRY, Scene(text, **scene))


def test_a_value_from_a_message_stays_an_argument():
    (command,) = packages("not found: vim, a;b", node="n1").commands
    assert command.arguments[-4:] == ["rpm-ostree", "uninstall", "vim", "a;b"]


def test_a_value_that_would_pass_for_an_option_gives_no_command():
    assert packages("not found: vim --all", node="n1").commands == []


def test_an_error_of_nodes_is_not_looked_for_in_a_pod():
    assert packages("not found: vim", pod=POD) is None


def test_without_a_cure_the_decisive_message_comes_last_and_must_gather_follows():
    found = concluded(Trace(["The pod crashes.", "Log: error: the moon is full", "Log: bye"], "The pod crashes."))
    assert found.evidence[-1] == found.decisive == "Log: error: the moon is full"
    assert found.remedy.startswith("No cure is known")
    assert [command.arguments for command in found.commands] == [["oc", "adm", "must-gather"]]
