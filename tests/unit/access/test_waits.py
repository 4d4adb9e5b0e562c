import pytest

from plugins.plugin_utils.access import waits
from plugins.plugin_utils.base.errors import ApiError


@pytest.fixture
def pauses(monkeypatch):
    """Time passes only by sleeping."""
    slept = []
    monkeypatch.setattr(waits.time, "sleep", slept.append)
    monkeypatch.setattr(waits.time, "monotonic", lambda: sum(slept))
    return slept


def test_it_backs_off_and_ends_on_time(pauses):
    shown = []
    assert waits.wait_until_clear(lambda: "Not yet.", 100, shown.append) == "Not yet."
    assert (pauses[0], max(pauses), sum(pauses), len(pauses) < 30) == (0.1, 5, pytest.approx(100), True)
    assert shown == ["Waiting up to 100 s. Not yet."] * 2


def test_a_new_reason_is_shown_at_once(pauses):
    shown = []
    waits.wait_until_clear(lambda: "A." if sum(pauses) < 10 else "B." * (sum(pauses) < 20), 100, shown.append)
    assert [line[-2:] for line in shown] == ["A.", "B."]


@pytest.mark.parametrize(("code", "attempts"), [(503, 3), (403, 1)])
def test_only_an_error_that_may_pass_is_tried_again(pauses, code, attempts):
    def attempt():
        raise ApiError(code, "no")

    with pytest.raises(ApiError):
        waits.keep_trying(attempt, lambda error: error.transient, 0.2, print)
    assert len(pauses) + 1 == attempts


@pytest.mark.parametrize(
    ("code", "only", "attempts", "slept"),
    [(503, None, 3, [1, 1.5]), (403, None, 1, []), (410, 410, 3, []), (503, 410, 1, []), (429, 429, 3, [1, 1.5])],
)
def test_a_request_is_repeated_with_a_pause_only_for_a_server_in_trouble(pauses, code, only, attempts, slept):
    sent = []

    def request():
        sent.append(code)
        raise ApiError(code, "no", retry_after=1)

    with pytest.raises(ApiError):
        waits.retried(request, only)
    assert (len(sent), pauses) == (attempts, slept)
