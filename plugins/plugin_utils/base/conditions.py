"""Status conditions."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .excerpts import of_message
from .objects import Json, dig


class Condition(NamedTuple):
    """The empty one stands for a condition that the object does not have, and is false."""

    type: str = ""
    status: str = ""
    reason: str = ""
    message: str = ""
    since: str = ""

    def __bool__(self) -> bool:
        return bool(self.type)

    @property
    def is_true(self) -> bool:
        return self.status == "True"

    @property
    def is_false(self) -> bool:
        return self.status == "False"

    def as_evidence(self) -> list[str]:
        head = f"{self.type}={self.status}"
        head += f" ({self.reason})" if self.reason else ""
        head += f" since {self.since}" if self.since else ""
        lines = of_message(self.message)
        return [f"{head}: {lines[0]}", *lines[1:]] if lines else [head]


def conditions_in(status: Json | None) -> tuple[Condition, ...]:
    getters = [entry.get for entry in dig(status, "conditions", default=())]
    return tuple(
        [_condition(of("type"), of("status"), of("reason"), of("message"), of("lastTransitionTime")) for of in getters]
    )


@lru_cache(1024, typed=True)
def _condition(*values: object) -> Condition:
    """The pods of a workload often have the same, which they then share."""
    return Condition._make([str(value or "") for value in values])


def of_type(conditions: Iterable[Condition], wanted: str) -> Condition:
    for found in conditions:
        if found.type == wanted:
            return found
    return Condition()


def condition_of(item: Json, wanted: str) -> Condition:
    return of_type(conditions_in(item.get("status")), wanted)
