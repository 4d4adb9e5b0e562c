"""The names of the collection's variables, and those that were meant to be one of them."""

import difflib
import re
from collections.abc import Collection

from ..base.errors import InputError
from ..base.text import listing
from ..model.variables import boolean
from . import artifacts
from .table import every_variable

PREFIX = "remediation_"
_RESULTS = "awaited cluster event hosts read readiness report result role turn update verdicts"
INPUTS = {name for name in every_variable() if name.startswith(PREFIX)}
OUTPUTS = {PREFIX + name for name in _RESULTS.split()}
"""What the collection's own plays and roles set."""
LIKENESS = 0.82
DRY = (
    "dry(run)?|check|noop|nop|simulat(e|ion)|preview|pretend|whatif|test|rehears(e|al)|audit|readonly"
    "|no(writes?|changes?|act|apply)|(only|just)(plan|assess|report|check)|(plan|assess|report|check|diff)only"
)
DRY_RUN = re.compile(rf"(do|is|run|enable|update|upgrade|installer)?({DRY})(mode|run|only|enabled)?")
WET_RUN = re.compile(r"(do|allow|enable|make)?(apply|writes?|changes?|commit|confirm|execute|enforce|fix|remediate)")
"""These ask not to write when they are false."""
MODE = re.compile(r"(run|job)?(mode|type|action)")


def warnings(defined: Collection[str], registered: Collection[str]) -> list[str]:
    """Raises InputError where going on would use a default in place of what the user gave."""
    unknown = []
    handed_on = artifacts.among(defined, artifacts.PLAN, artifacts.RESULT)
    for name in sorted(set(defined) - INPUTS - OUTPUTS - {*registered, *handed_on}):
        if name.lower().startswith((PREFIX, "flexvolume_")) and not name.islower():
            raise InputError(
                f"The variable {name} would be ignored. Ansible minds letter case: name it {name.lower()}."
            )
        if (meant := [] if about_writing([name]) else _near(name)) and not any(known in defined for known in meant):
            raise InputError(
                f"The collection has no variable {name}, and would ignore it. Did you mean {' or '.join(meant)}?"
            )
        unknown += [name] if name.startswith(PREFIX) else []
    if not unknown:
        return []
    return [f"The collection has no variable named {listing(unknown, 10)}, and ignores what is set there."]


def about_writing(defined: Collection[str]) -> list[str]:
    """The names by which other tools are told whether to write."""
    unknown = sorted(set(defined) - INPUTS - OUTPUTS)
    return [
        name
        for name in unknown
        if re.fullmatch(r"dry_?run|check_mode", name.lower())
        or (name.startswith(PREFIX) and any(kind.fullmatch(_letters(name)) for kind in (DRY_RUN, WET_RUN, MODE)))
    ]


def asks_not_to_write(name: str, value: object) -> bool:
    """For a name from `about_writing`."""
    try:
        is_on = boolean(value)
    except ValueError:
        # oc's own --dry-run takes client, server and none.
        word = _letters(str(value))
        return word != "none" if DRY_RUN.fullmatch(_letters(name)) else bool(DRY_RUN.fullmatch(word) or word == "plan")
    return is_on if DRY_RUN.fullmatch(_letters(name)) else not is_on and not MODE.fullmatch(_letters(name))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower().removeprefix(PREFIX))


def _near(name: str) -> list[str]:
    first, _, rest = name.lower().replace("-", "_").partition("_")
    if not rest or not first.startswith("r"):
        return []
    if f"{first}_" != PREFIX:
        is_misspelt = difflib.SequenceMatcher(None, first, PREFIX[:-1]).ratio() >= 0.8
        return [PREFIX + rest] if is_misspelt and PREFIX + rest in INPUTS else []
    by_letters = {known.removeprefix(PREFIX).replace("_", ""): known for known in sorted(INPUTS)}
    close = difflib.get_close_matches(letters := rest.replace("_", ""), by_letters, n=1, cutoff=LIKENESS)
    swapped = [other for other in by_letters if sorted(other) == sorted(letters)]
    shortened = [known for known in sorted(INPUTS) if f"_{rest}_" in f"_{known.removeprefix(PREFIX)}_"]
    return [by_letters[other] for other in close or swapped] or shortened
