import ctypes
import gc
import os
import re
import signal
import struct

import pytest

from lab import seeds
from lab.processes import SET_TIMER_SLACK

OLDER_RELEASES = ("4.2", "4.9")
FIXTURE_OF_A_ROLLOUT = "running"
# Their names would put them near the end, where the other workers would wait for them.
LONG_MODULES = ("test_server_faults", "test_write_path")
CORES = sorted(os.sched_getaffinity(0))
SCHED_SETATTR, TURN_NANOSECONDS = 314, 25_000_000
SLACK_NANOSECONDS = 5_000_000


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored. The runs that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Nearly all that collecting the tests makes is kept.
    gc.disable()


def pytest_report_header():
    return f"The sample of interruptions is drawn with LAB_SEED={seeds.current()}"


def _turn(item):
    """When the test runs, and the group of tests that it shares a worker with."""
    module = item.path.stem
    if item.path.parent.name != "integration":
        return 5, module
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    release = parameters.get("plane") or parameters.get("release") or getattr(item.module, "RELEASE", None)
    if module in ("test_molecule", "test_update_interruptions"):
        return 0, item.name
    if release in OLDER_RELEASES or item.get_closest_marker("older_release"):
        return 1, "older_releases"
    if release == "3.6":
        return 2, "first_half_on_3" if module < "test_p" else "second_half_on_3"
    if module == "test_interruptions":
        return 3, item.name
    return 3 if module in LONG_MODULES or FIXTURE_OF_A_ROLLOUT in item.fixturenames else 4, module


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The long tests go first and the short ones last, so that the workers end together.

    The tests of a release stay together, so that its servers can stop afterwards. Those on 4.2 and 4.9 share a
    worker, and those on 3.6 share two, since each worker must start the servers for itself.
    """
    items.sort(key=lambda item: _turn(item)[0])
    for item in items:
        item.add_marker(pytest.mark.xdist_group(re.sub(r"\W+", "_", _turn(item)[1])))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Where workers outnumber the cores, all that a worker starts stays on one core, and waits for its turn there.

    A request passes through five processes. Waking each on another core takes a tenth of all the processor time.
    The unit tests take whichever core is free.
    """
    if item.path.parent.name != "integration":
        os.sched_setaffinity(0, CORES)
        _take_long_turns()
    elif int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")) >= 2 * len(CORES):
        os.sched_setaffinity(0, [CORES[int(os.environ["PYTEST_XDIST_WORKER"].removeprefix("gw")) % len(CORES)]])
        _take_long_turns()


def _take_long_turns():
    """Linux would switch processes every millisecond or two, and each switch empties the processor's caches."""
    attributes = struct.pack("IIQiIQQQ", 48, os.SCHED_BATCH, 0, os.nice(0), 0, TURN_NANOSECONDS, 0, 0)
    # Python has no sched_setattr. A kernel before 6.12 takes the policy, and ignores the length.
    ctypes.CDLL(None).syscall(SCHED_SETATTR, 0, attributes, 0)
    # While a program in Go works, its monitor would wake every 20 microseconds.
    ctypes.CDLL(None).prctl(SET_TIMER_SLACK, SLACK_NANOSECONDS)


def pytest_collection_finish():
    """Each full collection of garbage would otherwise walk through all the modules and the tests."""
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def pytest_terminal_summary(terminalreporter):
    properties = (pair for report in terminalreporter.stats.get("passed", ()) for pair in report.user_properties)
    totals = {}
    for name, number in properties:
        totals[name] = totals.get(name, 0) + number
    for name, number in totals.items():
        terminalreporter.write_line(f"{number} {name} passed")
