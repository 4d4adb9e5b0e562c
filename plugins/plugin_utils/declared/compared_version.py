"""Versions as an expression sees them."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

from ..base.versions import Version

Comparison = Callable[[Any, Any], bool]
OPERATORS: dict[str, Comparison] = {
    spelling: getattr(operator, spellings[0])
    for spellings in map(str.split, ("eq == =", "ne != <>", "lt <", "le <=", "gt >", "ge >="))
    for spelling in spellings
}
HIGHEST_PATCH = 99_999


class ExpressionError(Exception):
    """Its text quotes nothing from the cluster, and follows the words "The condition"."""


def _comparing(comparison: Comparison) -> Comparison:
    def compare(own: ComparedVersion, other: Any) -> bool:
        if not isinstance(other, str) or not (wanted := Version.find(other)):
            raise ExpressionError('compares a version with something that is not a version in quotes, such as "4.20"')
        if wanted.patch is None:
            return comparison(own.parsed.release, wanted.release)
        return own.for_any_patch(lambda numbers: comparison(numbers, (*wanted.release, wanted.patch)))

    return compare


class ComparedVersion(str):
    """Text that compares by its numbers. Against a release with no patch, such as "4.16", only the release counts."""

    __eq__, __ne__ = _comparing(operator.eq), _comparing(operator.ne)
    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)
    __hash__ = str.__hash__

    @property
    def parsed(self) -> Version:
        return Version.parse(str(self))

    @property
    def parts(self) -> dict[str, int | None]:
        return dict(zip(("major", "minor", "patch"), (*self.parsed.release, self.parsed.patch), strict=True))

    def for_any_patch(self, holds: Callable[[tuple[int, ...]], bool]) -> bool:
        """A target may name no patch. An answer that depends on the patch would then be a guess."""
        version = self.parsed
        patches = (*range(200), HIGHEST_PATCH) if version.patch is None else (version.patch,)
        if len(answers := {holds((*version.release, patch)) for patch in patches}) > 1:
            raise ExpressionError(f"depends on which patch of {self} is meant. Name one in remediation_target_version")
        return answers.pop()


def version_test(value: Any, version: Any, operator: str = "eq", **_: Any) -> bool:
    """Ansible's test `version`, in its loose form: 4.16.9 is greater than 4.16."""
    if operator not in OPERATORS or isinstance(version, float):
        raise ExpressionError(f"needs a version in quotes for the test version, and one of {' '.join(OPERATORS)}")
    compare, wanted = OPERATORS[operator], _loose(version)
    if not isinstance(value, ComparedVersion):
        return compare(_loose(value), wanted)
    if value.parsed.patch is None and len(wanted) < 3:
        return compare(value.parsed.release, wanted)
    if not all(isinstance(part, int) for part in wanted):
        return compare(_loose(value), wanted)
    return value.for_any_patch(lambda numbers: compare(numbers, wanted))


def _loose(version: Any) -> tuple[int | str, ...]:
    if not (parts := re.findall(r"[0-9]+|[a-z]+", str(version).lower().removeprefix("v"))):
        raise ExpressionError("gives the test version something that is not a version")
    return tuple(int(part) if part.isdigit() else part for part in parts)
