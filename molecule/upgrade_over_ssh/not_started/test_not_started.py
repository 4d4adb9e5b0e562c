from lab import faults
from lab.standins import installer


def test_check_mode_wrote_nothing_and_never_started_the_installer(plane, report):
    assert plane.requests()
    assert (plane.writes(), installer.seen(plane), report["installer"]["status"]) == ([], None, "planned")


def test_the_fault_is_there(api):
    assert "pod updates may not change fields" in faults.refusal_of_unchanged_pod(api)
