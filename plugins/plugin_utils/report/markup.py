"""Markdown in which text from a cluster stays text."""

import re
from collections.abc import Iterable

from ..base.text import printable

# With what makes a link, a mention, an emoji or a formula on the usual sites. An underscore within a word is inert.
MARKUP = re.compile(
    r"[\\`*{}\[\]<>|&#~$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)", re.I
)


def text(plain: str) -> str:
    return MARKUP.sub(lambda match: f"\\{match[0]}", printable(plain).strip())


def code(lines: Iterable[str], language: str) -> str:
    body = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{body}\n{fence}"


def labelled(items: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {text(value)}" for label, value in items)


def table(head: list[str], *rows: list[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
