"""The network operator's old field manager."""

import pytest

from lab.cases import CASES, policy
from lab.cases.objects import ADVICE, BLOCKS, version

OKD_4_13, OKD_WITHOUT_HOOK = "4.13.0-0.okd-2023-09-30-084937", "4.13.0-0.okd-2023-10-28-065448"


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["4.11.50", "4.12.41"], BLOCKS),
        (["4.11.50", "4.12.48"], "not_applicable"),
        (["4.12.30", "4.13.15"], "not_applicable"),
        (["4.12.30", "4.13"], ADVICE),
        (["4.12.45", "4.13.20"], "not_applicable"),
        ([OKD_4_13, OKD_WITHOUT_HOOK], BLOCKS),
        (["4.12.0-0.okd-2023-04-16-041331", OKD_4_13], "not_applicable"),
        (["4.12.0-0.okd-2023-04-16-041331", "4.13"], ADVICE),
    ],
)
def test_the_old_manager_matters_only_for_the_releases_that_drop_the_hook(outcome, versions, expected):
    assert outcome("stale_field_manager", versions, **CASES["stale_field_manager"][1]) == expected


@pytest.mark.parametrize(("installed", "expected"), [("4.10.3", BLOCKS), ("4.11.3", "clear")])
def test_without_managed_fields_the_first_release_tells(outcome, installed, expected):
    objects = version(history=[{"version": name, "state": "Completed"} for name in ("4.12.30", installed)])
    assert (
        outcome("stale_field_manager", ["4.12.30", "4.13.20"], daemonsets=[policy.ovn_master()], **objects) == expected
    )
