"""What a clue is looked for in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..kinds.pods import Pod


class Scene(NamedTuple):
    text: str
    """The messages and log lines of one link of a chain."""
    namespaces: tuple[str, ...] = ()
    pod: Pod | None = None

    def find(self, pattern: str, most: int = 3) -> list[str]:
        """The distinct matches, or their one group. Messages quote each other, so quotes may be escaped."""
        return list(dict.fromkeys(re.findall(pattern, self.text.replace("\\", ""))))[:most]


def words_of(lines: Iterable[str]) -> set[str]:
    """All that could be an object's name. Operators write `name.namespace` too."""
    words = {word.strip(".-") for line in lines for word in re.findall(r"[a-z0-9.-]+", line)}
    return words | {part for word in words for part in word.split(".")}
