"""The layout of lines on the terminal."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from ..base.text import printable
from ..verdict.entries import ClusterEntry
from . import wording

WIDTH = 116
MARGIN = 15


def headline(cluster: ClusterEntry) -> str:
    where = f" ({cluster.server}), {wording.upgrade(cluster)}" if cluster.server else ""
    return printable(f"Cluster {cluster.name}{where}: {wording.title(cluster)}")


def wrapped(head: str, text: str, margin: int, most: int | None = None) -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=head.ljust(margin),
        subsequent_indent=" " * margin,
        break_long_words=False,
        break_on_hyphens=False,
        max_lines=most,
        placeholder=" ...",
    )


def field(label: str, text: str, most: int | None = None) -> list[str]:
    return wrapped(f"  {label}: " if label else "", text, MARGIN, most)


def fields(labelled: Iterable[tuple[str, str]], most: int | None = None) -> Iterator[str]:
    """A label that repeats is printed once."""
    for label, lines in groupby(labelled, itemgetter(0)):
        for index, (_, text) in enumerate(lines):
            yield from field("" if index else label, text, most)


def command(text: str | None, margin: int = MARGIN) -> list[str]:
    """On one line, so that it can be pasted."""
    return [printable(" " * (margin + 2) + text)] if text else []


def path(label: str, text: str) -> list[str]:
    """Unbroken, because it may have spaces in it."""
    return [printable(f"  {label}: ".ljust(MARGIN) + text)]
