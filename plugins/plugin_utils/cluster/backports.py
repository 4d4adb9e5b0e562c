"""Whether a release has a commit that was brought to several branches."""

from typing import NamedTuple

from ..base.versions import Release, Version


class Backport(NamedTuple):
    patch: int
    """The first of OpenShift's patches to have it."""
    merged: str = ""
    """The day, if a build of OKD came after it. OKD's are all patch 0, and until 4.15 are named by their day."""


def has(version: Version, backports: dict[Release, Backport]) -> bool:
    """A release that is not listed has it if it is later than all that are."""
    if not (backport := backports.get(version.release)):
        return version.release > max(backports)
    if version.built_on:
        return bool(backport.merged) and version.built_on > backport.merged
    return (version.patch or 0) >= backport.patch
