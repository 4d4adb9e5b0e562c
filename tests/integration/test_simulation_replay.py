"""The simulation has models of the server, the rules and the role. The real ones must do the same."""

import pytest
from simulation import replay
from simulation.history import Event, History

from lab.driving import RELEASE, plane, running

__all__ = ["RELEASE", "plane", "running"]
pytestmark = pytest.mark.in_process
BOTH = ("budget", "health check")
HISTORIES = {
    "a pause is lost in the backup": History(
        "minor", True, "same", 2, faults=(*BOTH, "gate"), events=(Event("unpause", "worker", "back_up", delay=20),)
    ),
    "two hops with a gate between": History("two minors", workers=2, faults=(*BOTH, "later gate", "overrides")),
    "from 4.14 with a canary": History("from 4.14", True, "same", 2, has_canary=True, faults=BOTH),
    "the release is refused": History("minor", True, faults=BOTH, events=(Event("fail_download", "unverified"),)),
    "the backup fails": History("minor", workers=2, faults=BOTH, events=(Event("fail_backup", cue="back_up"),)),
    "a node is cordoned in the backup": History(
        workers=2, faults=BOTH, events=(Event("cordon", "worker-2", "back_up", delay=20),)
    ),
    "a budget closes during the hop": History(workers=2, events=(Event("plant", "budget", "hop"),)),
    "a pool is paused during the hop": History(
        "two minors", workers=2, faults=BOTH, events=(Event("pause", "worker", "hop"),)
    ),
    "a budget is not approved": History(workers=2, faults=BOTH, budget_is="unapproved"),
}


BY_ANSIBLE = "the release is refused"
"""It holds the role's own loop against the simulation, and so against the loop that runs in process."""


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.by_ansible] * (name == BY_ANSIBLE)) for name in HISTORIES]
)
def test_the_real_playbook_does_what_the_simulated_run_does(name, running, plane, play, tmp_path):
    history = HISTORIES[name]
    assert replay.replayed(history, running, play, tmp_path) == replay.simulated(history)
