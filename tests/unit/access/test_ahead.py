"""The next page of a list is asked for before the one in hand is parsed."""

import json
import threading

import pytest

from plugins.plugin_utils.access.api import following_page, page_path
from plugins.plugin_utils.access.live.ahead import ReadAhead

PODS = "/api/v1/pods"


def reply(**parts):
    return json.dumps(parts, separators=(",", ":")).encode()


def test_the_next_page_is_on_its_way_and_is_read_once():
    paths, asked, has_come = (
        [page_path(PODS, "a=b", token=token) for token in ("", "t-1=", "t_2")],
        [],
        threading.Event(),
    )
    pages = dict(
        zip(paths, (reply(metadata={"continue": token}, items=[]) for token in ("t-1=", "t_2", "")), strict=True)
    )

    def fetch(path):
        asked.append(path)
        if path == paths[1]:
            has_come.set()
        return pages[path]

    ahead = ReadAhead(fetch)
    ahead.take(paths[0])
    assert has_come.wait(30)
    for path in paths[1:]:
        with ahead.of([path]):
            assert ahead.take(path) == pages[path]
    assert asked == paths


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (page_path(PODS), reply(items=[{"metadata": {"labels": {"continue": "x"}}}], metadata={})),
        (f"{PODS}/web", reply(metadata={"labels": {"continue": "x"}})),
    ],
)
def test_a_label_is_not_taken_for_a_token(path, text):
    assert following_page(path, text) == ""
