from itertools import product

from plugins.plugin_utils.base.versions import Version, newness, patches_of
from plugins.plugin_utils.model.course import stops_ahead

OLDEST_FIRST = ["4.17.9", "4.17.10", "4.18.0-ec.4", "4.18.0-rc.2", "4.18.0-rc.10", "4.18.0", "4.18.1"]


def test_comparing_and_sorting_agree_on_previews():
    for (place, one), (other_place, other) in product(enumerate(OLDEST_FIRST), repeat=2):
        assert Version.parse(one).precedes(Version.parse(other)) == (place < other_place), (one, other)
    assert sorted(OLDEST_FIRST, key=newness, reverse=True) == OLDEST_FIRST[::-1]
    assert patches_of((4, 18), OLDEST_FIRST) == OLDEST_FIRST[:1:-1]


def test_a_release_lies_ahead_of_its_candidate():
    assert stops_ahead(["4.18.0"], Version.parse("4.18.0-rc.2")) == [Version.parse("4.18.0")]
